"""The help of `litepqc build`, most of whose flags are LiteX's."""

import argparse

_CORRECTIONS = {
    "toolchain": "the board's own toolchain, or openxc7 for the Arty; any other is refused",
    "log_level": "debug, info, warning, error or critical",
    "integrated_main_ram_size": "the size of the firmware's RAM, in bytes",
    "watchdog_reset_delay": "the cycles from the watchdog's expiry to the reset",
}
"""In place of LiteX's text, where that is wrong or does not hold for our SoC."""

EPILOG = "A flag of LiteX's that would have no effect, or that does not work with this SoC, is refused with the reason."


class Formatter(argparse.ArgumentDefaultsHelpFormatter):
    """Adds a flag's default only if it is a value, and the text does not speak of it already."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=30)

    def _get_help_string(self, action: argparse.Action) -> str:
        text = _CORRECTIONS.get(action.dest, action.help or "")
        if action.nargs == 0 or action.default is None or "default" in text:
            return text
        return f"{text} (default: %(default)s)"
