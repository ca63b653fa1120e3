"""The `--trace` flag, for every command that simulates."""

import argparse
from pathlib import Path


def _file(text: str) -> Path:
    """Viewers tell the format by the suffix."""
    if not text.lower().endswith(".fst"):
        raise argparse.ArgumentTypeError(f"a waveform's name ends in .fst, and {text!r} does not")
    return Path(text)


def add_argument(parser: argparse._ActionsContainer, subject: str = "the simulator") -> None:
    parser.add_argument("--trace", type=_file, metavar="FILE.fst", help=f"write a waveform of {subject}")
