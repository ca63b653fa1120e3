"""The argument parser of every command, the type of their numbers, and the refusal of flags that would do nothing."""

import argparse
from collections.abc import Callable, Collection
from typing import Any

from litepqc.host.errors import UsageError


def positive(text: str) -> int:
    """An argparse type."""
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 1 << 31):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number below 2^31")
    return int(text)


class Parser(argparse.ArgumentParser):
    """Refuses a flag that is given twice, where argparse would drop the first value in silence.

    It also refuses an empty value, as from an unset variable, unless that is the flag's default.
    A flag with the action `append` may be repeated. In the parsed arguments, `given` lists the flags of the command
    line, even those with their default values. Each is under its first name, however it was spelt.
    """

    _checks: tuple[Callable[[argparse.Namespace], None], ...] = ()

    def add_check(self, check: Callable[[argparse.Namespace], None]) -> None:
        """Have `parse_args` pass its result to `check`, which may raise UsageError."""
        self._checks += (check,)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        parsed = super().parse_args(args, namespace)
        for check in self._checks:
            check(parsed)
        return parsed

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self._given: list[argparse.Action] = []
        known, rest = super().parse_known_args(args, namespace)
        own = [action.option_strings[0] for action in self._given if action.option_strings]
        known.given = own + getattr(known, "given", [])  # A subcommand's parser has left its flags there.
        return known, rest

    def _get_values(self, action: argparse.Action, arg_strings: list[str]) -> Any:
        """argparse calls this for each use of a flag, however it is spelt, and for the flags that LiteX adds."""
        if action in self._given and not isinstance(action, argparse._AppendAction):
            raise argparse.ArgumentError(action, "is given more than once; give it once")
        if action.option_strings and arg_strings == [""] and action.default not in ("", b""):
            raise argparse.ArgumentError(action, "has an empty value; give it one, or leave it out")
        self._given.append(action)
        return super()._get_values(action, arg_strings)


def added_by(add_arguments: Callable[[argparse.ArgumentParser], None]) -> list[str]:
    """The flags that this function gives a parser."""
    parser = argparse.ArgumentParser(add_help=False)
    add_arguments(parser)
    return [action.option_strings[0] for action in parser._actions]


def refuse(args: argparse.Namespace, flags: Collection[str], reason: str) -> None:
    """Raise UsageError if one of `flags` was given. The message is its name and then `reason`."""
    for flag in args.given:
        if flag in flags:
            raise UsageError(f"{flag} {reason}")


def allow_only(args: argparse.Namespace, flags: Collection[str], reason: str) -> None:
    """As `refuse`, for every flag but these."""
    refuse(args, set(args.given) - set(flags), reason)
