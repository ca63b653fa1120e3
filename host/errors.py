"""Errors that the `litepqc` command reports as one line, with no traceback."""


class Failure(Exception):
    """The work could not be done. Exit status 1."""


class UsageError(Exception):
    """The arguments make no sense together. Exit status 2."""
