"""An ML-KEM exchange in each kind of memory, and an ML-DSA signature, on SoCs of other shapes than ours."""

import hashlib
from importlib.util import find_spec

import pytest
from dilithium_py.ml_dsa import ML_DSA_65
from kyber_py.ml_kem import ML_KEM_768

from sw_tests.soc.stock import HERE, Stock
from sw_tests.soc.stock.design import SHAPES
from sw_tests.soc.stock.slave import WORD

pytestmark = pytest.mark.full


def secrets(first):
    public, _ = ML_KEM_768.key_derive(bytes([first]) + bytes(63))
    secret, _ = ML_KEM_768._encaps_internal(public, bytes([first + 1]) + bytes(31))
    return "ok" + 2 * secret.hex()


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape not in ("entropy", "signer")])
def test_every_buffer_gives_right_bytes_or_a_named_error(shape, tmp_path):
    options = SHAPES[shape]
    if "cpu_type" in options and not find_spec("pythondata_cpu_vexriscv_smp"):
        pytest.skip("needs pythondata-cpu-vexriscv_smp, which is in litex-hub's git and not on PyPI")
    expected = dict.fromkeys(["init", "sram-check", "main-check", "selftest"], "ok")
    expected |= {f"{memory}-{first}": secrets(first) for memory in ("sram", "main") for first in (1, 2)}
    expected |= dict.fromkeys(["unmapped", "past-the-end", "rom"], "coprocessor fault BUS_ADDRESS")
    if options.get("dead"):
        expected["dead"] = "coprocessor fault BUS_TIMEOUT"
    if options.get("slow"):
        expected["slow"] = "ok" + hashlib.sha3_256(WORD).hexdigest()
    printed = Stock(shape, tmp_path).run()
    assert {name: text.partition(":")[0] for name, text in printed.items()} == expected


def test_check_memory_finds_a_flush_that_does_nothing(tmp_path):
    printed = Stock("dram-64-bit", tmp_path).run(f"-I{HERE}/no_flush")
    assert "see different bytes" in printed["sram-check"]
    assert "see different bytes" in printed["main-check"]


def test_the_nist_profile_signs(tmp_path):
    sig = ML_DSA_65.sign(ML_DSA_65.key_derive(bytes(32))[1], b"abc", deterministic=True)
    expected = dict.fromkeys(["init", "selftest", "keygen", "verify"], "ok")
    expected |= {"sign": "ok" + sig.hex(), "shorter": "signature"}
    assert Stock("signer", tmp_path).run(main="signer.c") == expected
