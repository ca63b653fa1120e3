"""The flags and exit statuses of `litepqc` and build.py, and `bench --json`."""

import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from sw_tests.support import release_adapter

STORED = Path(__file__).with_name("stored")
BUILD = Path(__file__).parents[2] / "build.py"
UNKNOWN = "--zz-no-such-flag"
ALIASES = {"--csr-csv": "--soc-csv", "--csr-json": "--soc-json", "--csr-svd": "--soc-svd"}


def each(flag, values):
    return "".join(f" {flag} {value}" for value in values.split())


PROFILE = (
    each("--profile", "default mlkem saber mdf compact")
    + each("--multiplier", "ntt schoolbook lpma mdf")
    + each("--butterflies", "1 2 4 8 16")
    + each("--schoolbook", "plain narrow packed")
    + each("--channels", "2 128 256")
    + each("--lanes", "2 4 8")
    + " --ring 256:7681 --ring 512:12289 --no-dma --insecure-lfsr"
)
DEVICE = " --port absent --baud 9600 --timeout 5 --trace t.fst" + PROFILE
SETS = each(
    "--set", "rlwe256 rlwe512 rlwe512r mlkem512 mlkem768 mlkem1024 lightsaber saber firesaber ML-KEM-768"
)
FILES = SETS + " --path hw --path cpu --force" + DEVICE
BOARD = (
    " --with-bios --with-dram --build --load --flash --sys-clk-freq 50e6 --output-dir o --no-compile-gateware"
)
BOARD += " --programmer openfpgaloader --programmer vivado" + PROFILE

LINES = [
    "demo text" + DEVICE,
    "console" + DEVICE,
    "bench --json --plot p.svg --path hw --path cpu --runs 2 --set all --set saber,mlkem512" + SETS + DEVICE,
    "keygen --key k --pub p" + FILES,
    "encrypt --pub p --in - --out -" + FILES,
    "decrypt --key k --in i --out o" + FILES,
    "encaps --pub p --out o --secret s" + FILES,
    "decaps --key k --in i --secret s" + FILES,
    "profile mlkem768 encaps --svg p.svg --trace t.fst" + PROFILE,
    "gen g.yml --output-dir o",
    "synth coprocessor soc --clock --json" + PROFILE,
    "synth --csv --engines --plot p.svg --vivado v",
    "reproduce * --json --trace t.fst",
    "reproduce --csv",
    "sweep * --no-area --json --trace t.fst",
    "sweep --csv",
    "build --board sim --with-bios --with-dram --build --load --pty --trace t.fst --output-dir o" + PROFILE,
]
PROFILE_0_2 = " --profile fast --profile nist --stage-cycles 2 --stage-cycles 7 --rlwe 1024:12289:3.2"
SIGNING = each("--set", "mldsa44 mldsa65 mldsa87 ML-DSA-65") + " --path hw --path cpu --force" + DEVICE
BOOT = " --firmware f --boot-key k --min-version 3 --image i --force"
LINES += [
    "keygen --key k --pub p --set rlwe:1024:12289:3.2" + SIGNING + PROFILE_0_2,
    "sign --key k --in i --out o --context c" + SIGNING,
    "verify --pub p --in i --sig s --context c" + SIGNING,
    "image --key k --in i --out o --version 4294967295" + SIGNING,
    "run folder --trace t.fst" + PROFILE + PROFILE_0_2,
    "params mldsa65",
    "bench --calls --set mldsa44",
    "profile mldsa44 sign --attempts 3",
    "build --board sim" + BOOT + PROFILE_0_2,
    "build --board arty" + BOOT + PROFILE_0_2,
]
BOARDS = [
    "--board arty --variant a7-35 --variant a7-100 --toolchain vivado" + BOARD,
    "--board kc705 --variant k325t --toolchain vivado" + BOARD,
    "--board ulx3s --variant 85f --toolchain trellis" + BOARD,
]

# These come from LiteX, so they are held only to the LiteX that the release locked.
BUILDER = """ --log-filename l --log-level info --gateware-dir g --software-dir s --include-dir i --generated-dir g
    --build-backend litex --no-compile --no-compile-software --no-compile-gateware --soc-csv c --csr-csv c
    --soc-json j --csr-json j --soc-svd s --csr-svd s --memory-x m --doc --bios-lto --bios-format integer
    --bios-console lite"""
CORE = """ --bus-standard wishbone --bus-data-width 32 --bus-address-width 32 --bus-timeout 1000 --bus-bursting
    --bus-interconnect shared --cpu-type vexriscv --cpu-variant standard --cpu-reset-address 0 --cpu-cfu c --no-ctrl
    --integrated-rom-size 0 --integrated-rom-init r --integrated-sram-size 0 --integrated-main-ram-size 0
    --csr-data-width 32 --csr-address-width 14 --csr-paging 0x800 --csr-ordering big --ident i --no-ident-version
    --no-uart --uart-name serial --uart-baudrate 9600 --uart-fifo-depth 16 --with-uartbone --with-jtagbone
    --jtagbone-chain 1 --no-timer --timer-uptime --with-watchdog --watchdog-width 32 --watchdog-reset-delay 1
    --l2-size 0"""
VIVADO = """ --synth-mode vivado --vivado-synth-directive d --vivado-opt-directive d --vivado-place-directive d
    --vivado-post-place-phys-opt-directive d --vivado-route-directive d --vivado-post-route-phys-opt-directive d
    --vivado-max-threads 2"""
TRELLIS = """ --yosys-nowidelut --yosys-abc9 --yosys-flow3 --yosys-quiet --nextpnr-timingstrict --nextpnr-ignoreloops
    --nextpnr-seed 1 --ecppack-bootaddr 0 --ecppack-spimode qspi --ecppack-freq 2.4 --ecppack-compress"""
LITEX = [
    "--board sim" + BUILDER,
    "--board arty" + BUILDER + CORE + VIVADO,
    "--board ulx3s" + BUILDER + CORE + TRELLIS,
]


def label(line):
    return " ".join(line.split()[:2])


def without_repeats(line):
    """Lines that give each flag once, and between them give it every value that `line` does."""
    command, *words = re.split(r" +(?=--)", " ".join(line.split()))
    uses = {}
    for word in words:
        flag = word.partition(" ")[0]
        uses.setdefault(ALIASES.get(flag, flag), []).append(word)
    rounds = max(map(len, uses.values()), default=1)
    return [
        " ".join([command, *(each[min(n, len(each) - 1)] for each in uses.values())]) for n in range(rounds)
    ]


def require_accepted(line):
    """With an unknown flag at its end a line is parsed whole, and nothing runs."""
    for variant in without_repeats(line):
        status, errors = release_adapter.run_command([*variant.split(), UNKNOWN])
        assert (status, errors.rpartition("unrecognized arguments:")[2].split()) == (2, [UNKNOWN])


@pytest.mark.parametrize("line", LINES, ids=label)
def test_flags(monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    require_accepted(line)


@pytest.mark.parametrize("line", BOARDS, ids=label)
def test_flags_of_build_py(tmp_path, line):
    require_accepted(f"build {line}")
    command = [sys.executable, BUILD, *without_repeats(f"build {line}")[0].split()[1:], UNKNOWN]
    done = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
    assert done.returncode == 2 and done.stderr.decode().endswith(f"unrecognized arguments: {UNKNOWN}\n")


@pytest.mark.skipif(version("litex") != "2024.12", reason="another LiteX has other flags")
@pytest.mark.parametrize("line", LITEX, ids=label)
def test_flags_of_litex(monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    require_accepted(f"build {line}")


def test_help_and_version(litepqc):
    assert set(litepqc("--help").stdout.decode().split()) >= {line.split()[0] for line in LINES}
    assert re.match(rb"litepqc \d+\.\d+", litepqc("--version").stdout)
    assert b"--force" in litepqc("keygen", "-h").stdout


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("", 2),
        ("nosuchcommand", 2),
        ("keygen --key k", 2),
        ("keygen --key k --pub p --set nosuchset", 2),
        ("console --butterflies 3", 2),
        ("console --port absent --profile mlkem", 2),
        ("build", 2),
        ("build --board arty", 2),
        ("console --port absent", 1),
        ("gen absent.yml", 1),
        ("decrypt --key absent --in rlwe512r.ct --out o", 1),
        ("decrypt --key rlwe512r.key --in rlwe256.ct --out o", 1),
        ("decrypt --key rlwe512r.key --in rlwe512r.ct --out o --set rlwe256", 1),
        ("keygen --key rlwe512r.key --pub p", 1),
    ],
)
def test_exit_statuses(litepqc, tmp_path, line, status):
    names = {"rlwe512r.key", "rlwe512r.ct", "rlwe256.ct"}
    for name in names:
        shutil.copyfile(STORED / name, tmp_path / name)
    done = litepqc(*line.split(), status=status, cwd=tmp_path)
    assert done.stderr and b"Traceback" not in done.stderr and not done.stdout
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        name: (STORED / name).read_bytes() for name in names
    }


def test_keygen_has_its_default_set(litepqc, tmp_path):
    litepqc("keygen", "--key", "k", "--pub", "p", cwd=tmp_path)
    litepqc("encaps", "--set", "mlkem768", "--pub", "p", "--out", "c", "--secret", "s", cwd=tmp_path)


def test_keygen_writes_version_1_and_obeys_force(litepqc, tmp_path):
    shutil.copyfile(STORED / "rlwe256.key", tmp_path / "k")
    litepqc("keygen", "--set", "rlwe512r", "--key", "k", "--pub", "p", "--force", cwd=tmp_path)
    for name, kind in (("k", "PRIVATE"), ("p", "PUBLIC")):
        head = [f"-----BEGIN LITEPQC {kind} KEY-----", "Version: 1", "Set: rlwe512r"]
        assert (tmp_path / name).read_text().splitlines()[:3] == head
    assert (tmp_path / "k").stat().st_mode & 0o777 == 0o600


def require_shape(value, shape, where="the report"):
    if isinstance(shape, dict):
        for key, inner in shape.items():
            assert key in value, f"{where} has no {key}"
            require_shape(value[key], inner, key)
    elif isinstance(shape, list):
        assert type(value) is list and value, where
        for item in value:
            require_shape(item, shape[0], where)
    else:
        assert type(value) is shape, where


@pytest.mark.parametrize("both", [False, pytest.param(True, marks=pytest.mark.full)], ids=["hw", "both"])
def test_bench_json(litepqc, both):
    flags = [] if both else ["--path", "hw"]
    report = json.loads(litepqc("bench", "--json", "--set", "mlkem768", "--runs", 1, *flags).stdout)
    null = type(None)
    figures = dict.fromkeys(("min", "median", "max", "stack_bytes"), int)
    timed = {"hw": figures, "cpu": figures if both else null, "speedup": float if both else null}
    shape = {
        **dict.fromkeys(("device", "version", "profile", "multiplier", "compiler"), str),
        **dict.fromkeys(("format", "clock_hz", "runs", "permutation_cycles"), int),
        "operations": [{"set": str, "operation": str, "hash_share": float if both else null, **timed}],
        "products": [{"ring": str, **timed}],
        "code": [{"set": str, "hw_bytes": int, "cpu_bytes": int if both else null}],
        "targets": [{"target": str, "subject": str, "measured": int, "limit": int, "met": bool}],
    }
    require_shape(report, shape)
    assert [report[key] for key in ("format", "device", "profile", "runs")] == [1, "litex_sim", "default", 1]
    rows = [(row["set"], row["operation"]) for row in report["operations"]]
    assert rows == [("mlkem768", operation) for operation in ("keygen", "encaps", "decaps")]
    assert "256:3329" in [row["ring"] for row in report["products"]]
    assert {row["target"] for row in report["targets"]} >= {"goal", "baseline", "stack", "code"}
