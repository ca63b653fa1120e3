"""Getting and running nextpnr for the 7-series."""

import ast
import gzip
import re
import shutil
from pathlib import Path

from litepqc.toolchain import router, tools
from litepqc.toolchain.cache import cached, contents
from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.xc7 import blocks, chipdb, debian, slices

DEVICES = {"xc7a35t": "xc7a50t", "xc7a100t": "xc7a100t"}
"""The Arty's two parts, each with the die that it is cut from."""

TRIED_VERSIONS = ("0.11.1",)
"""We correct nextpnr's delays, avoid some of its faults and repair others. Another version may have other ones."""

_PACKAGE_AND_SPEED = "csg324-1"
_RELEASE = "forky"
_PROGRAM = "nextpnr-himbaechel-xilinx"
_DATABASES = "usr/share/nextpnr/himbaechel/xilinx"
_HOOKS = {
    "--pre-route": Path(__file__).with_name("before_routing.py"),
    "--post-route": Path(__file__).with_name("lut_inputs.py"),
}

# The loops are the ring oscillators. Both placer and router work on the slowest paths whatever the target is,
# so one target serves every design.
_OPTIONS = (*router.PLACER, "--ignore-loops", "--freq", "100", "--timing-allow-fail")
_TOO_LARGE = re.compile("no BELs remaining|Unable to (place|find legal placement)|Failed to expand region")


class DoesNotFit(BuildError):
    """The design is too large for the device."""


def installed() -> Path:
    """The cached folder with nextpnr and the libraries that it needs."""

    def build(folder: Path) -> None:
        with tools.progress(f"Getting {_PROGRAM} from Debian {_RELEASE}, once"):
            debian.unpack(_RELEASE, [_PROGRAM], folder)
        for database in (folder / _DATABASES).iterdir():
            if database.stem.removeprefix("chipdb-") not in DEVICES.values():
                database.unlink()
        (folder / "version").write_text(_tried(_run(folder, ["--version"], folder)))

    return cached("xc7-tools", (_RELEASE, _PROGRAM, DEVICES, TRIED_VERSIONS), build)


def _tried(banner: str) -> str:
    number = re.search(r"\(Version ([\d.]+)[+)]", banner)
    if not number or number[1] not in TRIED_VERSIONS:
        raise BuildError(
            f"Debian {_RELEASE} now has a nextpnr that LitePQC has not been tried with: {banner.strip()}. "
            f"Only {' and '.join(TRIED_VERSIONS)} is known to give true clocks and a working bitstream; "
            "update LitePQC, or set LITEPQC_DEBIAN_MIRROR to a mirror that still has that version"
        )
    return banner


def version() -> str:
    return (installed() / "version").read_text().strip()


def _run(root: Path, arguments: list[str], folder: Path) -> str:
    """Run nextpnr through the loader of its own release, since this system's C library may be older."""
    loader = next(root.glob("usr/lib/*-linux-gnu*/ld-linux*.so.?"))
    command: tools.Command = [
        loader,
        "--library-path",
        loader.parent,
        root / "usr/bin" / _PROGRAM,
        *arguments,
    ]
    try:
        return router.run(command, folder, PYTHONHOME=str(root / "usr"), PYTHONPATH="")
    except BuildError as error:
        raise type(error)(str(error).replace(loader.name, _PROGRAM, 1)) from None


def database(device: str) -> Path:
    """The cached file that describes the device to nextpnr, with our delays."""
    original = installed() / _DATABASES / f"chipdb-{DEVICES[device]}.bin"

    def build(folder: Path) -> None:
        (folder / "chipdb.bin").write_bytes(chipdb.with_true_delays(original.read_bytes()))

    sources = contents(Path(str(module.__file__)) for module in (chipdb, slices, blocks))
    return cached("xc7-chipdb", (original.name, version(), sources), build) / "chipdb.bin"


def place_and_route(netlist: Path, constraints: str, what: str, device: str, seed: int) -> Path:
    """The cached folder with top.fasm, routed.json.gz, delays.sdf.gz, lut_inputs.json and nextpnr.log.

    Its key is what nextpnr reads, so an edit of the code that leaves those files as they were keeps the route.
    """
    chip = database(device)
    # Of what LiteX writes for Vivado, nextpnr reads only the pins and the clocks on them.
    pins = "".join(re.findall(r"(?m)^(?:set_property|create_clock) .*get_ports.*\n", constraints + "\n"))
    options = [*_OPTIONS, "--device", device + _PACKAGE_AND_SPEED, "--seed", str(seed)]

    def build(folder: Path) -> None:
        (folder / "pins.xdc").write_text(pins)
        files = [
            *("--chipdb", str(chip), "--json", str(netlist), "-o", "xdc=pins.xdc"),
            *(f"{when}={script}" for when, script in _HOOKS.items()),
            *("-o", "fasm=top.fasm", "--write", "routed.json", "--sdf", "delays.sdf", "--log", "nextpnr.log"),
        ]
        try:
            with tools.progress(f"Placing and routing {what} on the {device}, with seed {seed}"):
                _run(installed(), [*options, *files], folder)
        except BuildError as error:
            if _TOO_LARGE.search(str(error)):
                raise DoesNotFit(f"{what} does not fit the {device}: {error}") from None
            raise
        _compress(folder / "routed.json")
        _compress(folder / "delays.sdf")

    hooks = [_without_remarks(script) for script in _HOOKS.values()]
    return cached("xc7-route", (contents([netlist, chip]), pins, options, version(), hooks), build)


def _without_remarks(script: Path) -> str:
    return re.sub(r'(?s)""".*?"""', "", ast.unparse(ast.parse(script.read_text())))


def _compress(file: Path) -> None:
    with file.open("rb") as plain, gzip.open(f"{file}.gz", "wb", compresslevel=1) as packed:
        shutil.copyfileobj(plain, packed)
    file.unlink()
