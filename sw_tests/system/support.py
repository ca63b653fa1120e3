"""Driving the simulated SoC, and the answers to expect from it."""

import hashlib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from kyber_py import ml_kem

from litepqc.host.device.client import Client, DeviceError
from litepqc.model.sets import SETS
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.soc.software.firmware import units

HERE = Path(__file__).parent
TIMEOUT = 900
CONSOLE = units("console", "requests")
KYBER = {f"mlkem{size}": getattr(ml_kem, f"ML_KEM_{size}") for size in (512, 768, 1024)}


def profile_for(name):
    """The profile that accelerates a set."""
    return "saber" if name.endswith("saber") else "default"


@contextmanager
def booted(profile="default", overrides=None, **options):
    with Simulator(profiles.named(profile, **overrides or {}), **options) as simulator:
        yield Client(simulator, TIMEOUT, "the simulator")


def exercising(profile="default", **options):
    """The console with the further requests of firmware/exercise.c."""
    sources = [HERE / "firmware/exercise.c", *(file for file in CONSOLE if file.name != "main.c")]
    return booted(profile, sources=sources, flags=["-Wl,--wrap=machine_interrupt"], **options)


def read_until(link, ending):
    heard = b""
    while not heard.endswith(ending):
        data = link.read(TIMEOUT)
        assert data, f"silence after {heard[-200:]!r}"
        heard += data
    return heard


@dataclass(frozen=True)
class Runner:
    """Makes requests on one path, and checks that it was taken."""

    client: Client
    path: str

    def __call__(self, command, **arguments):
        reply = self.client.request(command, path=self.path, **arguments)
        assert reply.path == self.path
        return reply

    def refusal(self, command, **arguments):
        with pytest.raises(DeviceError) as caught:
            self(command, **arguments)
        return caught.value.code


def rejection_secret(name, sk, ct):
    if name in KYBER:
        return hashlib.shake_256(sk[-32:] + ct).digest(32)
    return hashlib.sha3_256(sk[-32:] + hashlib.sha3_256(ct).digest()).digest()


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def places(sets, hw="", cpu="", host=True):
    """Parametrise over `name` and `where`. On the SoC, `make test` takes only the sets named in `hw` and `cpu`."""
    quick = {"hw": hw.split(), "cpu": cpu.split()} | ({"host": SETS} if host else {})
    return pytest.mark.parametrize(
        ("name", "where"),
        [
            pytest.param(s.name, where, marks=[pytest.mark.full] * (s.name not in names))
            for s in sets
            for where, names in quick.items()
        ],
    )


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.full)
