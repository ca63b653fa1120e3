"""The flags of `litepqc build` that a board and the simulator share."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import litex.soc.integration.builder  # noqa: F401  Without this first, importing LiteX's parser is circular.

# isort: split
from litex.build.parser import LiteXArgumentParser

from litepqc.boards.catalogue import BOARDS
from litepqc.host import files, flags
from litepqc.host.building import help_text, litex_flags
from litepqc.host.errors import UsageError
from litepqc.host.files import firmware_folder, litex_outputs
from litepqc.host.keys import boot
from litepqc.soc import profiles
from litepqc.soc.software import token
from litepqc.soc.software.settings import Settings
from litepqc.soc.system.boot import loader
from litepqc.soc.system.boot.image import BootKey

_LOG_LEVELS = ("debug", "info", "warning", "error", "critical")


class _LiteXParser(flags.Parser, LiteXArgumentParser):
    """LiteX's flags, with our rule on repeating one."""

    def format_help(self) -> str:
        self.formatter_class = help_text.Formatter  # LiteX sets its own as it adds its flags.
        return super().format_help()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        known, rest = super().parse_known_args(args, namespace)
        if known.log_level not in _LOG_LEVELS:  # LiteX would end with a KeyError.
            self.error(f"--log-level must be one of {', '.join(_LOG_LEVELS)}")
        return known, rest


def add_choices(parser: Any) -> None:
    """The flags that are parsed first, since they decide which others exist and what their defaults are."""
    parser.add_argument("--board", choices=["sim", *BOARDS], help="the target; give it with --help for more")
    parser.add_argument("--with-bios", action="store_true", help="boot through LiteX's BIOS")
    parser.add_argument("--with-dram", action="store_true", help="the BIOS, and firmware in the board's DRAM")


def parser_for(platform: Any = None) -> Any:
    parser = _LiteXParser(platform=platform)  # type: ignore[call-arg]  # mypy sees only our base.
    parser.prog, parser.usage = "litepqc build", "%(prog)s --board BOARD [options]"
    parser.description, parser.epilog = "Build, load and flash the LitePQC SoC.", help_text.EPILOG
    parser.set_defaults(log_level="warning")
    add_choices(parser)
    parser.add_argument(
        "--firmware", type=Path, metavar="FOLDER", help="your own firmware, in place of the console"
    )
    parser.add_argument("--token", action="store_true", help="the token, in place of the console")
    firmware_folder.add_arguments(parser)
    boot.add_arguments(parser)
    files.add_arguments(parser)
    return parser


@dataclass(frozen=True)
class Contents:
    """What the flags put into the SoC.

    folder:  The user's firmware, or None for the console or the token.
    key:     The loader's key, or None for a SoC without a loader.
    """

    profile: profiles.Profile
    folder: Path | None
    key: BootKey | None
    settings: Settings


def guard_for(args: argparse.Namespace, contents: Contents) -> files.Guard:
    sources = firmware_folder.inputs(contents.folder, contents.settings)
    named = [args.boot_key, args.image, getattr(args, "storage", None)]
    return litex_outputs.guard_for(args, [*sources, *filter(None, named)])


def contents_from(parser: Any, args: argparse.Namespace) -> Contents:
    for flag, value in (
        ("--firmware", args.firmware),
        ("--token", args.token),
        ("--boot-key", args.boot_key),
    ):
        if value and (args.no_compile or args.no_compile_software):
            raise UsageError(f"{flag} needs the compiler; to skip only synthesis, use --no-compile-gateware")
    if args.boot_key and (args.with_bios or args.with_dram):
        raise UsageError("--boot-key does not go with the BIOS, which runs whatever it is sent")
    if args.token and (args.with_bios or args.with_dram):
        raise UsageError("--token does not go with the BIOS, which would give its keys to whoever asks")
    if args.token and args.firmware:
        raise UsageError("--token and --firmware each choose the firmware; give one")
    litex_flags.check_builder(parser, args)
    key = boot.key_from(args)
    profile, settings = firmware_folder.read(args.firmware, args, "nist" if key or args.token else "default")
    if args.token:
        token.check(profile.config)
        settings = replace(settings, with_storage=True, token=True)
    if key:
        loader.check(profile.config, key)
    return Contents(profile, args.firmware, key, settings)
