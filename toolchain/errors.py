"""Errors whose message is complete: print it, with no traceback."""


class LitepqcError(Exception):
    """The base of the errors below."""


class BuildError(LitepqcError):
    """A tool is missing or failed, or what it built cannot be used."""


class SimulatorError(LitepqcError):
    """The simulator has stopped, or takes no more input."""
