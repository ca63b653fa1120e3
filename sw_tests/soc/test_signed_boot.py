"""`litepqc image`, and `build` with --boot-key and --image. test_loader.py has what the loader refuses."""

import re
import struct
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from litex.soc.integration.builder import Builder

from litepqc.boards import block_ram, design, fit, programmers, toolchains, vivado
from litepqc.boards.catalogue import BOARDS
from litepqc.host import cli
from litepqc.soc.integration.ram import MEMORY_NAME
from litepqc.soc.software import firmware
from litepqc.soc.system import project
from litepqc.soc.system.boot.image import CAPACITY, MOST_OVERHEAD
from litepqc.toolchain import tools, xc7
from litepqc.toolchain.errors import BuildError
from sw_tests.soc.boot import MIN_VERSION, NIST, boot_key, private_key, signed
from sw_tests.soc.support import ROOT, litepqc
from sw_tests.support import native
from sw_tests.support.firmware_bin import firmware_bin

CODE = firmware_bin(bytes(range(256)) * 300)
PEM = serialization.Encoding.PEM


@pytest.fixture(scope="module")
def image():
    return signed(CODE)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, image):
    monkeypatch.chdir(tmp_path)
    for name, key in (("boot", private_key()), ("other", private_key(seed=2))):
        pkcs8 = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        Path(f"{name}.key").write_bytes(pkcs8)
        public = key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
        Path(f"{name}.pub").write_bytes(public)
    contents = {
        "firmware.bin": CODE,
        "good.img": image,
        "short.img": image[:-1],
        "huge.img": image.ljust(CAPACITY + 1),
        "empty.bin": b"",
        "key.der": private_key().private_bytes(
            serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        ),
        "noted.key": b"\xef\xbb\xbfThe vendor's key\r\n" + Path("other.key").read_bytes(),
        "firmware.elf": b"\x7fELF" + CODE,
        "large.bin": firmware_bin(bytes(100 * 1024 - 64 + 7)),
        "half.bin": CODE[: len(CODE) // 2],
        "padded.bin": CODE + b"\xff" * 16,
        "old.bin": CODE[64:],
        "main.c": (ROOT / "examples/hello/main.c").read_bytes(),
        "firmware.hex": b":020000044000BA\r\n:040000006F0000048" + b"9\r\n:00000001FF\r\n",
        "changed.img": image[:99] + bytes([image[99] ^ 1]) + image[100:],
        "later.img": image[:8] + b"\2" + image[9:],
    }
    for name, data in contents.items():
        Path(name).write_bytes(data)


def test_an_image_is_as_documented():
    with native.board(more=NIST.config.signature_sets) as port:
        command = f"image --key boot.key --in firmware.bin --out new.img --version 7 --port {port}"
        assert cli.main(command.split()) == 0
    made = Path("new.img").read_bytes()
    message, signature = made[:-3309], made[-3309:]
    assert message == b"LPQCBOOT" + struct.pack("<4I", 1, 7, len(CODE), 3309) + CODE
    private_key().public_key().verify(signature, message, b"LitePQC boot image")


def test_show_describes_an_image(capsys):
    assert cli.main(["image", "--show", "good.img", "--pub", "boot.pub"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        f"version:    {MIN_VERSION}",
        "size:       80,197 bytes, of which 76,864 are the firmware",
        "SoC:        a test's SoC, with 112 KiB of RAM",
        "SoC digest: 00000000, peripherals 00000000",
        "signature:  mldsa65, valid",
    ]
    Path("odd.img").write_bytes(Path("good.img").read_bytes().replace(b"a te", b"\x1b[2J"))
    assert cli.main(["image", "--show", "odd.img"]) == 0
    shown = capsys.readouterr().out
    assert "\\x1b[2J" in shown and "not verified" in shown


@pytest.mark.parametrize("name", ["mldsa44", "mldsa65", "mldsa87"])
def test_show_verifies_the_images_of_release_0_2(capsys, name):
    stored = ROOT / "sw_tests/release/stored"
    assert cli.main(["image", "--show", f"{stored}/{name}.img", "--pub", f"{stored}/{name}.pub"]) == 0
    assert re.fullmatch(rf"(?s)version: +7\n.*SoC: +not recorded.*{name}, valid\n", capsys.readouterr().out)


KEYED = "build --board arty --boot-key boot.pub"


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("image --key boot.key --in empty.bin --out out", 1, "is empty"),
        ("image --key boot.key --in firmware.elf --out out", 1, "is an ELF file"),
        ("image --key boot.key --in good.img --out out", 1, "is an image already"),
        ("image --key boot.key --in other.key --out out", 1, "would give away"),
        ("image --key boot.key --in key.der --out out", 1, "would give away"),
        ("image --key boot.key --in noted.key --out out", 1, "would give away"),
        ("image --key boot.key --in large.bin --out out", 1, "too large, by 7 bytes"),
        ("image --key boot.key --in /dev/zero --out out", 1, "does not begin as a firmware.bin"),
        ("image --key boot.key --in old.bin --out out --force", 1, "release 0.2.0, build it again"),
        ("image --key boot.key --in main.c --out out --force", 1, "such as a source file"),
        ("image --key boot.key --in firmware.hex --out out --force", 1, "is an Intel HEX file"),
        ("image --key boot.key --in half.bin --out out --force", 1, "has 38,432 of its 76,864 bytes"),
        ("image --key boot.key --in padded.bin --out out --force", 1, "longer than its 76,864 bytes"),
        ("image --key boot.key --in firmware.bin --out out --pub boot.pub", 2, "--pub is for --show"),
        ("image --show good.img --out out", 2, "--show signs nothing"),
        ("image --show firmware.bin", 1, "is not an image"),
        ("image --show short.img", 1, "is cut short"),
        ("image --show later.img", 1, "has format 2"),
        ("image --show changed.img --pub boot.pub", 1, "is damaged, or was not signed"),
        ("image --show good.img --pub other.pub", 1, "is damaged, or was not signed"),
        ("image --key boot.pub --in firmware.bin --out out", 1, "public key"),
        ("image --key boot.key --in firmware.bin --out other.key", 1, "other.key exists"),
        ("image --key boot.key --in firmware.bin --out firmware.bin", 2, "both an input and an output"),
        ("build --board arty --build --boot-key boot.key", 1, "private key"),
        ("build --board arty --build --min-version 3", 2, "add --boot-key"),
        ("build --board arty --build --flash --image good.img", 2, "add --boot-key"),
        ("build --board sim --image good.img", 2, "add --boot-key"),
        ("build --board sim --boot-key boot.pub --image huge.img", 1, "is not an image"),
        ("build --board sim --boot-key boot.pub --image empty.bin", 1, "it is empty"),
        (f"build --board sim --boot-key boot.pub --firmware {ROOT}/examples/hello", 2, "only an image"),
        (f"{KEYED} --load", 2, "add --build"),
        (f"{KEYED} --build --profile default", 2, "use --profile nist"),
        (f"{KEYED} --build --no-compile-software", 2, "needs the compiler"),
        (f"{KEYED} --build --with-bios", 2, "does not go with the BIOS"),
        (f"{KEYED} --build --with-jtagbone", 2, "a way around the loader"),
        (f"{KEYED} --build --cpu-variant full+debug", 2, "a way around the loader"),
        (f"{KEYED} --build --image good.img", 2, "add --flash"),
        (f"{KEYED} --flash --image firmware.bin", 1, "is not an image"),
        (f"{KEYED} --flash --image short.img", 1, "cut short"),
        (f"{KEYED} --flash --image good.img --min-version {MIN_VERSION + 1}", 1, "below --min-version"),
        (
            "build --board arty --boot-key other.pub --flash --image good.img",
            1,
            "not signed for the boot key",
        ),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_written(capsys, command, status, message):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert cli.main(command.split()) == status
    assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


@pytest.mark.parametrize("version", ["-1", "4294967296", "1.5"])
def test_a_version_has_32_bits(capsys, version):
    with pytest.raises(SystemExit):
        cli.main(f"image --key boot.key --in firmware.bin --out out --version={version}".split())
    assert "from 0 to 4294967295" in capsys.readouterr().err


@pytest.fixture
def programmed(monkeypatch):
    """The commands that a programmer was given, each with what its file, or else its script, then held."""
    calls = []

    def run(command, failure=None):
        names = [word.removeprefix("LITEPQC_BITSTREAM=") for word in command]
        file = next((name for name in names if name.endswith((".bin", ".mcs"))), command[-1])
        calls.append((" ".join(command), Path(file).read_bytes()))
        return "Verifying write\nDone\n"

    monkeypatch.setattr(programmers, "_run", run)
    return calls


@pytest.mark.parametrize(("board", "offset"), [("arty", 4 << 20), ("kc705", 12 << 20), ("ulx3s", 3 << 20)])
def test_the_image_is_flashed_behind_the_bitstream(programmed, image, board, offset):
    """And after it: openFPGALoader fails a write that leaves an ECP5 with no bitstream to start."""
    arguments = ("openfpgaloader", BOARDS[board], BOARDS[board].default_variant, "firmware.bin", True, image)
    programmers.program(*arguments)
    (first, bitstream), (second, data), (third, journal) = programmed
    assert "--offset" not in first and bitstream == CODE
    assert f"--write-flash --verify --offset {offset} " in second and data == image
    assert f"--offset {offset + 0xB_0000} " in third and journal == b"\xff" * 0x2_0000
    assert not any("bulk" in command or ".mcs" in command for command, _ in programmed)  # They erase it all.

    Path("firmware.bin").write_bytes(bytes(min(offset, BOARDS[board].store_offset) + 1))
    with pytest.raises(BuildError, match="would run into the image"):
        programmers.program(*arguments)
    assert len(programmed) == 3


@pytest.fixture
def synthesise(monkeypatch):
    """Runs `build --build` with these flags, but with no project written and a toolchain that takes no time."""

    def run(board, soc, gateware, name):
        gateware.mkdir(parents=True, exist_ok=True)
        for extension in ("bit", "bin"):
            (gateware / f"{name}.{extension}").write_bytes(CODE)

    monkeypatch.setattr(project, "write", lambda *_, **__: None)
    monkeypatch.setattr(vivado, "read_settings_when_run", lambda script: None)
    monkeypatch.setattr(toolchains, "run_script", run)
    monkeypatch.setattr(toolchains, "require", lambda board, toolchain: None)
    monkeypatch.setattr(programmers, "require", lambda name, board: None)
    return lambda flags: cli.main(f"build --board arty --build {flags}".split())


def test_an_image_is_not_flashed_with_a_bitstream_that_has_no_loader(synthesise, programmed, capsys):
    flash = "build --board arty --profile compact --flash --image good.img"
    assert synthesise("--profile compact") == 0
    assert cli.main(flash.split()) == 1
    assert "has no loader" in capsys.readouterr().err and not programmed

    Path("build/digilent_arty/gateware/digilent_arty.bin").write_bytes(b"made by hand since")
    assert cli.main(flash.split()) == 0
    assert "its loader is unknown" in capsys.readouterr().err and len(programmed) == 3


def test_a_bitstream_is_not_flashed_for_settings_that_it_lacks(synthesise, programmed, capsys):
    flash = f"{KEYED} --flash --image good.img --min-version"
    assert synthesise("--boot-key boot.pub --min-version 1") == 0
    assert cli.main(f"{flash} {MIN_VERSION}".split()) == 1
    assert "another --boot-key or --min-version" in capsys.readouterr().err and not programmed
    assert cli.main(f"{flash} 1".split()) == 0
    assert "warning" not in capsys.readouterr().err and len(programmed) == 3


@pytest.mark.parametrize("flags", ["--profile nist", "--toolchain openxc7"])
def test_flashing_an_image_may_repeat_the_profile_and_the_toolchain(synthesise, programmed, flags):
    """The tutorial of release 0.2.0 has the first, and today's has the second."""
    assert synthesise("--boot-key boot.pub") == 0
    assert cli.main(f"{KEYED} {flags} --image good.img --flash".split()) == 0
    assert len(programmed) == 3


ON_THE_CPU = "--ring 256:3329"
"""Without ML-DSA's ring, the loader verifies on the CPU."""


@pytest.mark.parametrize(("flags", "most"), [("", 100 * 1024), (ON_THE_CPU, 80 * 1024)])
def test_a_build_flashes_no_image_that_its_loader_would_find_too_large(
    synthesise, programmed, capsys, flags, most
):
    command = f"--boot-key boot.pub {flags} --flash --image new.img"
    Path("new.img").write_bytes(signed(bytes(most + 4)))
    assert synthesise(command) == 1
    assert f"by 4 bytes: this SoC's loader takes {most:,}" in capsys.readouterr().err
    assert not Path("build").exists() and not programmed

    Path("new.img").write_bytes(signed(bytes(most)))
    assert synthesise(command) == 0 and len(programmed) == 3


@pytest.mark.parametrize("board", ["sim", "arty --build"])
def test_a_build_leaves_no_firmware_that_its_loader_would_find_too_large(capsys, board):
    Path("app").mkdir()
    Path("app/main.c").write_text(
        "const char table[80 * 1024] = {1};\nvolatile int i;\nint main(void) { return table[i]; }\n"
    )
    flags = f"--boot-key boot.pub {ON_THE_CPU} --firmware app --no-compile-gateware --output-dir out"
    assert cli.main(f"build --board {board} {flags}".split()) == 1
    assert "loader takes 81,920, since it verifies on the CPU" in capsys.readouterr().err
    assert not Path("out/software/firmware/firmware.bin").exists()
    capacity = re.search(r"IMAGE_CAPACITY = (0x\w+)", Path("out/software/loader/firmware.map").read_text())[1]
    assert int(capacity, 16) == 81_920 + MOST_OVERHEAD


def test_vivado_gets_the_image_with_its_address_and_then_restarts_the_fpga(programmed, image):
    programmers.program("vivado", BOARDS["arty"], "a7-35", "firmware.bin", True, image)
    bitstream, records, journal, script = (data for _, data in programmed)
    assert bitstream == CODE and b"boot_hw_device" in script
    Path("image.hex").write_bytes(records)
    tools.run([firmware.tool("objcopy"), "-Iihex", "-Obinary", "image.hex", "image.bin"])
    assert Path("image.bin").read_bytes() == image
    assert " 00400000 " in tools.run([firmware.tool("objdump"), "-bihex", "-h", "image.hex"])
    Path("journal.hex").write_bytes(journal)
    sections = tools.run([firmware.tool("objdump"), "-bihex", "-h", "journal.hex"])
    assert re.findall(r"\.sec\d+ +(\w+) +(\w+)", sections) == [
        ("00010000", "004b0000"),
        ("00010000", "004c0000"),
    ]


def memory(file):
    words = [int(line, 16) for line in Path(file).read_text().split()]
    return struct.pack(f"<{len(words)}I", *words)


@pytest.mark.full
@pytest.mark.timeout(3600)
def test_nist_with_a_loader_and_the_largest_key_fits_the_small_arty():
    board = BOARDS["arty"]
    soc = design.make_soc(board, "a7-35", NIST, boot=True)
    fit.ensure(soc, board, "a7-35")
    assert block_ram.count(soc, board.family) <= 49
    builder, top = Builder(soc, output_dir="out"), soc.get_build_name()
    project.write(builder, NIST, ROOT / "examples/hello", boot_key("mldsa87"), run=False)
    area = xc7.area(design.read_design(top, design.verilog_files(builder)), "the SoC with a loader", top)
    assert area.lut == pytest.approx(18_523, rel=0.03), "docs/performance.md has this figure"


@pytest.mark.full
@pytest.mark.parametrize("board", BOARDS)
def test_a_project_has_the_key_in_rom_no_firmware_and_the_same_registers(board):
    flags = (
        f"build --board {board} --profile nist --build --no-compile-gateware --firmware {ROOT}/examples/hello"
    )
    assert cli.main(f"{flags} --output-dir plain --with-storage".split()) == 0
    assert cli.main(f"{flags} --output-dir out --boot-key boot.pub --min-version 9".split()) == 0
    plain, out = (
        re.findall(r"#define CSR_.*", Path(name, "software/include/generated/csr.h").read_text())
        for name in ("plain", "out")
    )
    assert plain and plain == out

    gateware = Path("out/gateware")
    rom = b"".join(map(memory, sorted(gateware.glob("*boot_rom*.init"))))
    assert rom.startswith(Path("out/software/loader/firmware.bin").read_bytes())
    assert struct.pack("<I", 9) + boot_key().public in rom
    assert not any(b"".join(map(memory, gateware.glob(f"*{MEMORY_NAME}*.init"))))
    verilog = "".join(file.read_text() for file in gateware.glob("*.v"))
    assert len(re.findall(r"assign spiflash_(?:wp|hold) = 1'd1;", verilog)) == 2


@pytest.mark.full
def test_the_console_is_small_enough_to_sign_and_boots():
    assert (
        litepqc("build", "--board", "sim", "--boot-key", "boot.pub", "--no-compile-gateware").returncode == 0
    )
    Path("console.img").write_bytes(signed(Path("build/sim/software/firmware/firmware.bin").read_bytes()))
    result = litepqc(
        "build", "--board", "sim", "--boot-key", "boot.pub", "--image", "console.img", input="info\n"
    )
    assert "profile=nist" in result.stdout, result.stderr
