"""A flag that is given twice, or that asks for what would not be done, is refused in every command."""

from pathlib import Path

import pytest

from litepqc.host import cli


def refusal(line, capsys):
    with pytest.raises(SystemExit) as ending:
        cli.main(line.split())
    assert ending.value.code == 2
    return capsys.readouterr().err


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_refuses_a_repeated_flag(capsys, command):
    needed = {"build": "--board sim", "token": "init"}.get(command, "")
    assert "--force: is given more than once" in refusal(f"{command} {needed} --force --force", capsys)


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("verify --pub p --sig s --in unsigned --in signed", "--in"),
        ("encrypt --pub alice --pub bob --in m --out c", "--pub"),
        ("encrypt --pub=alice --pu bob --in m --out c", "--pub"),
        ("update i --port absent --recover --recover", "--recover"),
        ("console --baud 115200 --baud 9600", "--baud"),
        ("build --board sim --boot-key a --boot-key b", "--boot-key"),
        ("build --board arty --board sim", "--board"),
        ("build --board arty --log-level info --log-level debug", "--log-level"),
        ("build --board arty --csr-csv a --soc-csv b", "--csr-csv"),
    ],
)
def test_no_value_is_dropped(capsys, line, flag):
    assert f"{flag}: is given more than once" in refusal(line, capsys)


@pytest.mark.parametrize(
    "line", ["console --ring 256:3329 --ring 256:7681", "bench --set saber --set mlkem512"]
)
def test_a_repeatable_flag_is_taken(capsys, line):
    assert "unrecognized arguments: --other" in refusal(f"{line} --other", capsys)


ON_A_DEVICE = [
    "demo",
    "console",
    "bench",
    "keygen --key k --pub p",
    "pubkey --key k --pub p",
    "encrypt --pub p --in i --out o",
    "decrypt --key k --in i --out o",
    "encaps --pub p --out o --secret s",
    "decaps --key k --in i --secret s",
    "sign --key k --in i --out o",
    "verify --pub p --in i --sig s",
    "image --key k --in i --out o",
]
# A command line, what its refusal must say, and the flags that would do nothing in it.
IDLE = [
    *((line, "add --port", ["--baud 9600"]) for line in ON_A_DEVICE),
    *((f"{line} --port absent", "for the simulator", ["--no-dma", "--trace t.fst"]) for line in ON_A_DEVICE),
    ("bench --calls", "--calls", ["--runs 3", "--port absent", "--baud 9600", "--plot p", "--trace t.fst"]),
    ("pubkey --key token:a --pub p --port absent", "without the PIN", ["--pin-file f"]),
    ("image --show i", "signs nothing", ["--set mldsa44", "--path hw", "--port absent", "--profile nist"]),
    ("image --show i", "signs nothing", ["--pin-file f", "--passphrase-file f", "--timeout 5", "--force"]),
    ("synth --engines", "--engines", ["--profile default", "--butterflies 8"]),
    ("synth --engines --vivado v", "--vivado", ["--json", "--csv", "--plot p", "--clock", "--estimate"]),
    ("synth --estimate --csv", "--csv", ["--paths 3"]),
    ("synth soc", "only on an Artix-7", ["--clock", "--clock --device ecp5"]),
    ("build --board sim --no-compile", "only writes", ["--load", "--pty", "--trace t.fst", "--image i"]),
    ("build --board arty --flash", "add --build", ["--token", "--with-storage", "--boot-key k"]),
    ("build --board arty --build", "add --load", ["--programmer vivado"]),
    ("build --board arty --build --no-compile --toolchain openxc7", "leaves out", ["--seed 2"]),
    ("build --board arty --build --toolc openxc7", "is for Vivado", ["--vivado-max-threads 2"]),
]


@pytest.mark.parametrize(
    ("line", "cause", "flag"), [(line, cause, flag) for line, cause, flags in IDLE for flag in flags]
)
def test_a_flag_that_would_do_nothing_is_refused_at_once(tmp_path, monkeypatch, capsys, line, cause, flag):
    """None of the files exists, so a command that read one first would end with another status."""
    monkeypatch.chdir(tmp_path)
    assert cli.main(f"{line} {flag}".split()) == 2
    message = capsys.readouterr().err
    assert message.startswith(f"litepqc {line.split()[0]}: {flag.split()[0]} ") and cause in message
    assert not list(Path().iterdir())


def test_a_passphrase_for_a_key_without_one_is_reported(litepqc):
    Path("pw").write_text("secret\n")
    warning = litepqc("pubkey --key mlkem512.key --pub p --passphrase-file pw")[1]
    assert "mlkem512.key is not encrypted, so --passphrase-file was not used" in warning
    litepqc("keygen --key locked --pub locked.pub --passphrase-file pw")
    assert litepqc("pubkey --key locked --pub again --passphrase-file pw")[1] == ""


@pytest.mark.parametrize(
    "line",
    ["demo --port=", "build --board arty --load --output-dir=", "build --board sim --no-compile --soc-csv="],
)
def test_an_empty_value_is_refused(capsys, line):
    assert "has an empty value" in refusal(line, capsys)


def test_a_context_may_be_empty(capsys):
    assert "arguments: --other" in refusal("sign --key k --in i --out o --context= --other", capsys)
