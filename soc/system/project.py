"""Writing a SoC out as a project that stands alone, with its firmware. Private to LitePQC."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from litex.soc.integration.soc import SoCError

from litepqc.gateware.config import ConfigError
from litepqc.soc.integration import ram
from litepqc.soc.profiles import Profile
from litepqc.soc.software import application, firmware
from litepqc.soc.system.boot import loader
from litepqc.soc.system.boot.hardware import ROM_NAME
from litepqc.soc.system.boot.image import BootKey
from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError


@contextmanager
def litex_errors() -> Iterator[None]:
    """Undo what LiteX leaves behind when it fails: another current folder, and no `sys.stderr`."""
    stderr = sys.stderr
    try:
        with chdir("."):
            yield
    except SoCError:
        raise ConfigError("LiteX cannot build this SoC, for the reason above") from None
    finally:
        sys.stderr = stderr


@contextmanager
def _bios_tools(folder: str) -> Iterator[None]:
    """LiteX's makefiles find python3, meson and ninja on PATH."""
    if " " in folder:
        raise BuildError(f"LiteX cannot build its BIOS in {folder}, which has a space; choose another folder")
    for program in ("make", "meson", "ninja"):
        tools.require(program)
    path = os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), tools.search_path()])
    try:
        yield
    except CalledProcessError:
        raise BuildError("LiteX's BIOS did not compile, for the reason above") from None
    finally:
        os.environ["PATH"] = path


def _allow_any_path(builder: Any) -> None:
    """Recent LiteX refuses to write variables.mak if a path has a space, though only its BIOS needs the file."""
    contents = builder._get_variables_contents

    def contents_or_reason() -> Any:
        try:
            return contents()
        except ValueError as error:
            return f"# {error}\n"

    builder._get_variables_contents = contents_or_reason


def _start_afresh(builder: Any, bios: bool) -> None:
    """Remove what LiteX compiled before, and its record of the settings.

    If it found other settings there, it would delete the whole software folder, with any file of the user's.
    """
    Path(builder.generated_dir, "variables.mak").unlink(missing_ok=True)
    if bios:
        for package in ("bios", *(name for name, _ in builder.software_packages)):
            shutil.rmtree(Path(builder.software_dir, package), ignore_errors=True)


def build(builder: Any, **options: Any) -> None:
    """`builder.build(**options)`, with the BIOS's tools at hand if there is a BIOS."""
    bios = builder.compile_software and hasattr(builder.soc, "rom")
    _start_afresh(builder, bios)
    if not bios:
        _allow_any_path(builder)
    with litex_errors(), _bios_tools(builder.software_dir) if bios else nullcontext():
        builder.build(**options)


def write(
    builder: Any, profile: Profile, folder: Path | None = None, key: BootKey | None = None, **options: Any
) -> None:
    """Build a finalized SoC with its firmware, and gather its sources in the gateware folder.

    folder:  A user's firmware, in place of the console.
    key:     For a SoC with a loader. Its firmware is only written out, to be signed.
    """
    soc, built = builder.soc, {}
    with tempfile.TemporaryDirectory() as scratch:
        include = Path(scratch, "include")
        if builder.compile_software:
            firmware.write_headers(soc, profile.config, include)
            built["firmware"] = (
                application.build(include, folder, Path(scratch)) if folder else firmware.build(include)
            )
            if key:
                built["loader"] = loader.build(include, profile.config)
                with litex_errors():
                    soc.init_rom(ROM_NAME, firmware.as_words(loader.rom(built["loader"], key)))
            elif soc.integrated_main_ram_size:
                words = firmware.words(built["firmware"])
                soc.init_ram("main_ram", ram.image(words, soc.main_ram.mem.width // 8))
        build(builder, **options)
        firmware.write_headers(soc, profile.config, Path(builder.include_dir))
        for name, files in built.items():
            firmware.export(files, Path(builder.software_dir, name))

    gateware = Path(builder.gateware_dir)
    scripts = [file for file in gateware.glob(f"{soc.get_build_name()}.*") if file.suffix in (".tcl", ".ys")]
    for source in (Path(entry[0]) for entry in soc.platform.sources):
        if source.parent.resolve() != gateware.resolve():
            shutil.copyfile(source, gateware / source.name)
        for script in scripts:
            script.write_text(script.read_text().replace(str(source), source.name))
