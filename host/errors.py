"""Errors that the `litepqc` command reports as one line, with no traceback, and its warnings."""

import sys


class Failure(Exception):
    """The work could not be done. Exit status 1."""


class UsageError(Exception):
    """The arguments make no sense together. Exit status 2."""


def warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)
