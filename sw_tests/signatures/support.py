"""Helpers for the tests of ML-DSA."""

import pytest
from dilithium_py import ml_dsa

from litepqc.model.schemes.mldsa import MLDSA_SETS
from sw_tests.support.firmware.library import RefusedError

SMALLEST = MLDSA_SETS[0]
DILITHIUM = {s: getattr(ml_dsa, f"ML_DSA_{s.name[-2:]}") for s in MLDSA_SETS}


def slow(*values, **options):
    return pytest.param(*values, marks=pytest.mark.full, **options)


def places(hw="", cpu="", host="44 65 87", full_hw="44 65 87", full_cpu="44", full_host="44 65 87"):
    """Parametrise over `s` and `where`. `make test` takes the sets named in the first three arguments."""
    quick, full = {"hw": hw, "cpu": cpu, "host": host}, {"hw": full_hw, "cpu": full_cpu, "host": full_host}
    return pytest.mark.parametrize(
        ("s", "where"),
        [
            (pytest.param if s.name[-2:] in quick[where] else slow)(s, where, id=f"{s.name}-{where}")
            for s in MLDSA_SETS
            for where in quick
            if s.name[-2:] in f"{quick[where]} {full[where]}"
        ],
    )


def refused(name):
    return pytest.raises(RefusedError, match=f"^{name}$")
