"""No command writes over a key without --force, or over its own input at all."""

import argparse
import base64
import os
import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, pkcs12

from litepqc.host.errors import Failure
from litepqc.host.files import Guard, Output, recognise
from litepqc.model.sets import SETS, find
from sw_tests.host.test_formats import PK, PRIVATE_PEM, SEED, SK, pkcs8, tlv

SAMPLES = Path(__file__).parent / "samples"
EC, PLAIN = ec.derive_private_key(7, ec.SECP256R1()), serialization.NoEncryption()
ENCRYPTED = (SAMPLES / "mlkem768/encrypted.key.der").read_bytes()

KEYS = {
    **{file.name: file.read_bytes() for file in [*SAMPLES.glob("*/*key*"), *SAMPLES.glob("*.key")]},
    "raw": SK,
    "raw and damaged": SK[:2000] + bytes(400),
    "raw seed": SEED,
    "raw public key": PK,
    "raw Saber": SETS["lightsaber"].keygen(bytes(96))[1],
    "raw custom R-LWE": find("rlwe:1024:40961:3.2").keygen(bytes(32))[1],
    "raw R-LWE": SETS["rlwe256"].keygen(bytes(32))[1],
    "hex seed": SEED.hex().encode() + b"\n",
    "base64": base64.encodebytes(ENCRYPTED),
    "DER cut short": pkcs8(tlv(4, SK))[:-7],
    "DER and a newline": ENCRYPTED + b"\n",
    "UTF-16": PRIVATE_PEM.decode().replace(" ", "\xa0").encode("utf-16"),
    "late in a bundle": b"# notes\n" * 20_000 + PRIVATE_PEM,
    "SEC 1 in DER": EC.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, PLAIN),
    "SEC 1 in PEM": EC.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, PLAIN),
    "EC in PKCS#8": EC.private_bytes(Encoding.DER, PrivateFormat.PKCS8, PLAIN),
    "OpenSSH": EC.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, PLAIN),
    "PKCS#12": pkcs12.serialize_key_and_certificates(b"k", EC, None, None, PLAIN),
    "OpenPGP": b"-----BEGIN PGP PRIVATE KEY BLOCK-----\n",
    "a console's reply": b"pk=00\r\nsk=" + SK.hex().encode(),
}


@pytest.mark.parametrize("form", KEYS)
def test_a_key_in_any_form_is_kept(litepqc, form):
    Path("X").write_bytes(KEYS[form])
    assert "X holds a key; use --force" in litepqc("encaps --pub mlkem512.pub --out X --secret s", 1)[1]


def test_what_the_commands_write_is_not_taken_for_a_key():
    rng = random.Random(3)
    others = [rng.randbytes(size) for size in (0, 32, 63, 768, 1088, 1568) for _ in range(100)]
    others += [(SAMPLES / "rlwe512r.ct").read_bytes(), "<svg>µ</svg>".encode().ljust(len(SK))]
    assert [data for data in others if recognise.may_be_key(data)] == []


SIMULATING = [
    "demo",
    "console",
    "bench",
    "keygen --key k --pub p",
    "encrypt --pub rlwe512r.pub --in - --out o",
    "decrypt --key rlwe512r.key --in rlwe512r.ct --out o",
    "encaps --pub mlkem512.pub --out o --secret s",
    "decaps --key mlkem512.key --in mlkem512.ct --secret s",
    "profile rlwe256 keygen",
    "reproduce lpma-2",
    "sweep ntt-b4",
    "build --board sim --pty",
]
BUILD = "build --board sim --profile compact --no-compile"


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("encrypt --pub rlwe512r.pub --in - --out X", "X"),
        ("decrypt --key rlwe512r.key --in rlwe512r.ct --out X", "X"),
        ("encaps --pub mlkem512.pub --out o --secret X", "X"),
        ("decaps --key mlkem512.key --in mlkem512.ct --secret X", "X"),
        ("bench --plot X", "X"),
        ("profile rlwe256 keygen --svg X", "X"),
        ("synth --engines lpma-2 --plot X", "X"),
        ("synth --engines lpma-2 --vivado v", "v/lpma-2/top.v"),
        ("gen core.yml --output-dir g", "g/include/litepqc.h"),
        (f"{BUILD} --log-filename X", "X"),
        (f"{BUILD} --soc-svd X", "X"),
        (f"{BUILD} --output-dir b", "b/software/mine/key.der"),
        ("build --board arty --profile compact --build --no-compile --csr-csv X", "X"),
        *((f"{line} --trace X.fst", "X.fst") for line in SIMULATING),
    ],
)
def test_every_output_is_guarded(litepqc, line, file):
    Path("core.yml").write_text("profile: compact")
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_bytes(ENCRYPTED)
    assert f"{file} holds a key" in litepqc(line, 1, board=False)[1]


def test_gen_replaces_its_own_files_and_with_force_a_key_but_never_its_input(litepqc):
    Path("core.yml").write_text("profile: compact")
    for _ in range(2):
        litepqc("gen core.yml --output-dir .", board=False)
    verilog = Path("litepqc.v").read_text()
    Path("litepqc.v").write_bytes(PRIVATE_PEM)
    litepqc("gen core.yml --output-dir . --force", board=False)
    assert "module litepqc" in verilog and "module litepqc" in Path("litepqc.v").read_text()
    Path("csr.json").write_text('{"profile": "compact"}')
    assert "both an input and" in litepqc("gen csr.json --output-dir . --force", 2, board=False)[1]


@pytest.mark.parametrize(
    ("source", "target", "status"),
    [("-", "X", 1), ("-", "soft", 1), ("-", "hard", 1), ("X", "hard", 1), ("X", "soft", 2), ("soft", "X", 2)],
)
def test_an_input_is_kept_however_it_comes(litepqc, source, target, status):
    os.rename("mlkem512.ct", "X")
    os.link("X", "hard")
    os.symlink("X", "soft")
    line = f"decaps --key mlkem512.key --in {source} --secret {target} --force"
    assert "both an input and an output" in litepqc(line, status, stdin=Path("X"))[1]


def test_a_waveform_replaces_no_script_and_no_other_output(litepqc):
    Path("X.fst").write_text("info\n")
    assert "both an input" in litepqc("console --trace X.fst", 1, stdin=Path("X.fst"), board=False)[1]
    assert "both outputs" in litepqc("keygen --key k.fst --pub p --trace k.fst", 2, board=False)[1]


def test_a_key_that_appears_during_the_work_is_kept(tmp_path):
    plot = Output(tmp_path / "plot.svg")
    guard = Guard(argparse.Namespace(force=False), outputs=[plot])
    plot.path.write_bytes(PRIVATE_PEM)
    with pytest.raises(Failure, match="holds a key"):
        guard.write({plot: b"<svg/>"})
    assert plot.path.read_bytes() == PRIVATE_PEM
