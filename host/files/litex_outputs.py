"""Passing what LiteX writes by itself through the guard, beforehand."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from litepqc.host.files import Guard, Output

_INPUT_FLAGS = ("integrated_rom_init", "cpu_cfu")
_EXPORT_FLAGS = ("soc_csv", "soc_json", "soc_svd", "memory_x")


def guard_for(args: argparse.Namespace, more_inputs: Sequence[Path]) -> Guard:
    """Check the files that flags name. Call this before making a SoC, which already writes to the log."""
    inputs = [name for flag in _INPUT_FLAGS if (name := getattr(args, flag, None))]
    log = [Output(Path(args.log_filename))] if args.log_filename else []
    exports = [Output(Path(name), parents=True) for flag in _EXPORT_FLAGS if (name := getattr(args, flag))]
    return Guard(args, [*inputs, *more_inputs], [*log, *exports])
