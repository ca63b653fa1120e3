"""An R-LWE set of the user's own in the console, in key files and in the choice of a simulator."""

import json
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from litepqc.host.device import transports
from litepqc.host.device.client import Client, DeviceError
from litepqc.host.errors import Failure
from litepqc.host.measure.bench.timing import Timer
from litepqc.model import sets
from litepqc.model.schemes import rlwe
from litepqc.model.schemes.base import LONGEST_SPELLING
from sw_tests.support import native

NAME = "rlwe:1024:61441:4.99999999999999999999"
"""The largest keys, and the longest name."""
CUSTOM = sets.find(NAME)


@pytest.fixture(scope="module")
def executable():
    return native.build(more=[CUSTOM])


@pytest.fixture(scope="module")
def port():
    with native.board(more=[CUSTOM]) as name:
        yield name


def test_the_console_lists_it_and_runs_it(console):
    info = console.request("info")
    assert info.items("sets") == [*sets.SETS, NAME]
    assert "1024:61441" in info.items("rings")
    keys, sealed, opened = Timer(console, runs=1).round_trip(CUSTOM, "cpu", 0)
    assert "warning" not in keys.values
    again = console.request("decrypt", set=NAME.upper(), sk=keys["sk"], ct=sealed["ct"])
    assert again["msg"] == opened["msg"]
    rows = [line.split()[:2] for line in console.send(f"bench set={NAME}".encode())[1:4]]
    assert rows == [[NAME, operation] for operation in CUSTOM.operations]
    with pytest.raises(DeviceError, match="there is no set"):
        console.request("keygen", set="rlwe:1024:61441:5")


@pytest.mark.parametrize(
    "name", ["rlwe:1024:12289:3.2", pytest.param("rlwe:1024:12289:5", marks=pytest.mark.full)]
)
def test_the_console_takes_the_spellings_that_the_command_takes(name):
    def is_the_set(spelling):
        with suppress(ValueError):
            return rlwe.custom(spelling.lower()).name == name
        return False

    whole, _, fraction = name.rpartition(":")[2].partition(".")
    sigmas = [
        whole,
        f"{whole}0",
        f"{whole}.0",
        f"{whole}.0{fraction}",
        f"{whole}.{fraction}0.0",
        f"0.{whole}",
    ]
    sigmas += [f"{zeros}{whole}.{fraction}{'0' * count}" for zeros in ("", "00") for count in range(1, 24)]
    sigmas += [f"{whole}.{fraction}{last}" for last in ("1", "01")] + [f"{whole}{fraction}0", ""]
    starts = ["rlwe:1024:12289", "RLWE:01024:0012289", "1024:12289", "01024:12289"]
    starts += [
        "rlwe:10240:12289",
        "rlwe:124:12289",
        "rlwe:1024:102289",
        "rlwe:1024.0:12289",
        "0rlwe:1024:12289",
    ]
    spellings = [f"{start}:{sigma}" for start in starts for sigma in sigmas]
    assert 100 < sum(map(is_the_set, spellings)) < len(spellings) - 100
    with native.Process(native.build(more=[sets.find(name)])) as link:
        console = Client(link, native.TIMEOUT)
        for spelling in spellings:
            (reply,) = console.send(f"decrypt set={spelling}".encode())
            if is_the_set(spelling):
                assert reply.endswith(f"none is remembered for {name}"), spelling
            elif len(rlwe.CUSTOM_PREFIX + spelling) <= LONGEST_SPELLING:
                assert "there is no set" in reply, spelling


@pytest.mark.parametrize("spelling", ["rlwe:256:7681:2." + "0" * 24, "mlkem" + "-" * 32 + "768"])
def test_no_command_takes_a_spelling_that_is_too_long_for_the_console(spelling):
    with pytest.raises(ValueError, match="at most 39 characters, not 40"):
        sets.find(spelling)


@pytest.mark.parametrize(
    ("name", "how_often"),
    [
        ("rlwe:1024:12289:3.2", "about 1 message in 23,000,000"),
        pytest.param("rlwe:1024:12289:5", "most messages", marks=pytest.mark.full),
    ],
)
def test_a_set_that_loses_messages_says_how_often(name, how_often):
    with native.Process(native.build(more=[sets.find(name)])) as link:
        warning = Client(link, native.TIMEOUT).request("keygen", set=name).values["warning"]
    assert warning == f"{name} silently decrypts {how_often} wrongly; use rlwe512r or ML-KEM"


def test_key_files_carry_its_name(litepqc):
    message = bytes(range(127))
    litepqc(f"keygen --set {NAME} --key k --pub p")
    litepqc("encrypt --pub p --in - --out c", stdin=message)
    assert all(f"Set: {NAME}\n".encode() in Path(file).read_bytes() for file in "kpc")
    assert litepqc("decrypt --key k --in c --out -")[0] == message
    assert (
        "not for rlwe:1024:61441:5" in litepqc("decrypt --set rlwe:1024:61441:5 --key k --in c --out -", 1)[1]
    )
    Path("bad").write_text(Path("p").read_text().replace("61441", "61443"))
    assert "Q is not prime" in litepqc("encrypt --pub bad --in - --out -", 1)[1]


def test_a_board_without_it_says_so(litepqc):
    for line in ("keygen --set rlwe:256:7681:2 --key k --pub p", "bench --set rlwe:256:7681:2"):
        assert "this build has no rlwe:256:7681:2; load another build" in litepqc(line, 1)[1]


def test_bench_counts_it_among_all(litepqc):
    report = json.loads(litepqc("bench --set all --runs 1 --json")[0])
    assert [row["set"] for row in report["operations"][::3]] == [*sets.SETS, NAME]


def test_its_name_chooses_the_simulator(litepqc, monkeypatch):
    @contextmanager
    def simulator(profile, **_):
        raise Failure(f"would build {profile.name} with {profile.config.accelerated[-1].name}")
        yield

    litepqc(f"keygen --set {NAME} --key k --pub p")
    monkeypatch.setattr(transports, "Simulator", simulator)
    for line, profile in (
        (f"keygen --set {NAME} --key k2 --pub p2", "default"),
        (f"bench --set mlkem512,{NAME}", "default"),
        ("encrypt --pub p --in - --out c --profile mlkem", "mlkem"),
        (f"encrypt --pub p --in - --out c --rlwe {NAME.removeprefix('rlwe:')}", "default"),
    ):
        assert f"would build {profile} with {NAME}" in litepqc(line, 1, board=False)[1]
    for flags, cause in (
        ("--rlwe 256:7681:2", "a build has one custom R-LWE set"),
        ("--profile compact", "schoolbook needs q = 7681 or 12289"),
        ("--multiplier mdf", "an MDF pipeline is built for one ring"),
    ):
        assert cause in litepqc(f"encrypt --pub p --in - --out c {flags}", 2, board=False)[1]
