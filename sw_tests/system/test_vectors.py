"""NIST's vectors for ML-KEM and SHA-3, and the Saber team's."""

import json
import re

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from litepqc.model.schemes.mlkem import MLKEM_SETS
from litepqc.model.schemes.saber import SABER_SETS
from litepqc.model.sets import SETS
from sw_tests.system.support import places


def acvp(vectors, file, name, function=None):
    groups = json.loads((vectors / "mlkem" / f"{file}.json").read_text())["testGroups"]
    (group,) = (
        g
        for g in groups
        if g["parameterSet"].replace("-", "").lower() == name and g.get("function") == function
    )
    strings = ("d", "z", "ek", "dk", "m", "c", "k")
    return [{k: bytes.fromhex(v) if k in strings else v for k, v in case.items()} for case in group["tests"]]


def records(path):
    blocks = (
        dict(re.findall(r"^(\w+) = (\w*)", block, re.MULTILINE)) for block in path.read_text().split("\n\n")
    )
    return [block for block in blocks if block]


def nist_drbg(seed):
    """32 bytes a call from AES-256 CTR_DRBG with no derivation function, as the KAT generator has it."""
    key, counter = bytes(32), 0

    def advance(size, mixed):
        nonlocal key, counter
        stream = Cipher(algorithms.AES(key), modes.CTR((counter + 1).to_bytes(16))).encryptor()
        output, state = stream.update(bytes(size)), stream.update(mixed)
        key, counter = state[:32], int.from_bytes(state[32:])
        return output

    advance(0, seed)
    return lambda: advance(32, bytes(48))


@places(MLKEM_SETS, hw="mlkem768", cpu="mlkem512")
def test_mlkem(vectors, runner, sample, name):
    run = runner(name)
    for case in sample(acvp(vectors, "keyGen", name), hw=1, cpu=1, full_cpu=2):
        keys = run("keygen", set=name, seed=case["d"] + case["z"])
        assert (keys["pk"], keys["sk"]) == (case["ek"], case["dk"])
    for case in sample(acvp(vectors, "encapDecap", name, "encapsulation"), hw=1, cpu=1, full_cpu=2):
        sealed = run("encaps", set=name, pk=case["ek"], coins=case["m"])
        assert (sealed["ct"], sealed["ss"]) == (case["c"], case["k"])
    for case in sample(acvp(vectors, "encapDecap", name, "decapsulation"), hw=1, cpu=1, full_cpu=3):
        assert run("decaps", set=name, sk=case["dk"], ct=case["c"])["ss"] == case["k"]


@places(MLKEM_SETS, hw="mlkem512")
@pytest.mark.parametrize("valid", [True, False])
def test_mlkem_key_checks(vectors, runner, sample, name, valid):
    run = runner(name)

    def cases(function):
        chosen = [case for case in acvp(vectors, "encapDecap", name, function) if case["testPassed"] == valid]
        return sample(chosen, hw=1, cpu=1, full_cpu=1)

    for case in cases("encapsulationKeyCheck"):
        arguments = {"set": name, "pk": case["ek"], "coins": bytes(32)}
        assert (
            any(run("encaps", **arguments)["ss"]) if valid else run.refusal("encaps", **arguments) == "length"
        )
    for case in cases("decapsulationKeyCheck"):
        arguments = {"set": name, "sk": case["dk"], "ct": bytes(SETS[name].ct_bytes)}
        assert any(run("decaps", **arguments)["ss"]) if valid else run.refusal("decaps", **arguments) == "key"


@places(SABER_SETS, hw="lightsaber saber firesaber")
def test_saber(vectors, runner, sample, name):
    run, cases = runner(name), records(vectors / f"saber/PQCkemKAT_{SETS[name].sk_bytes}.rsp")
    assert len(cases) >= 50
    for record in sample(cases, hw=1, cpu=1, full_cpu=2):
        case = {key: bytes.fromhex(value) for key, value in record.items() if key != "count"}
        draw = nist_drbg(case["seed"])
        keys = run("keygen", set=name, seed=draw() + draw() + draw())
        assert (keys["pk"], keys["sk"]) == (case["pk"], case["sk"])
        sealed = run("encaps", coins=draw())
        assert (sealed["ct"], sealed["ss"]) == (case["ct"], case["ss"])
        assert run("decaps")["ss"] == case["ss"]


@pytest.mark.parametrize(
    "file", ["SHA3_256ShortMsg", "SHA3_512ShortMsg"]
    + [f"SHAKE{bits}{kind}" for bits in (128, 256) for kind in ("ShortMsg", "VariableOut")]
)  # fmt: skip
def test_sha3(vectors, runner, sample, file):
    alg = file[:8].lower().replace("_", "-")
    for case in sample(records(vectors / f"sha3/{file}.rsp"), hw=3, cpu=1, full_cpu=40):
        data = bytes.fromhex("" if case.get("Len") == "0" else case["Msg"])
        digest = bytes.fromhex(case.get("MD") or case["Output"])
        size = len(digest) if alg.startswith("shake") else None
        assert runner(alg)("hash", alg=alg, data=data, len=size)["digest"] == digest
