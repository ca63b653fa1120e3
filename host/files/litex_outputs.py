"""Passing what LiteX writes by itself through the guard, beforehand."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from litepqc.host.files import Guard, Output

_INPUT_FLAGS = ("integrated_rom_init", "cpu_cfu")


def guard_for(args: argparse.Namespace, more_inputs: Sequence[Path]) -> Guard:
    """Call this before making a SoC, which already writes to the log."""
    inputs = [name for flag in _INPUT_FLAGS if (name := getattr(args, flag, None))]
    return Guard(
        args, [*inputs, *more_inputs], [Output(Path(args.log_filename))] if args.log_filename else []
    )


def check(guard: Guard, builder: Any) -> None:
    """Call this before building. LiteX deletes the whole software folder when its settings have changed."""
    exports = (builder.csr_csv, builder.csr_json, builder.csr_svd, builder.memory_x)
    guard.check([Output(Path(name), parents=True) for name in exports if name])
    for folder in (builder.gateware_dir, builder.include_dir, builder.generated_dir):
        guard.check_folder(folder, deep=False)
    guard.refuse_inputs_in(builder.software_dir)
    guard.check_folder(builder.software_dir, deep=True)
    if builder.generate_doc:
        guard.check_folder(Path(builder.output_dir, "doc"), deep=True)
