"""`litepqc demo`: one message through the SoC, on both paths."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from litepqc.host import device
from litepqc.host.device.api import Device, PathChoice
from litepqc.host.device.client import Client
from litepqc.host.device.connection import attach
from litepqc.host.errors import Failure, UsageError
from litepqc.host.flags import Parser
from litepqc.host.measure.reports import tables
from litepqc.model.schemes.base import SEED_BYTES
from litepqc.model.schemes.rlwe import RLWE_SETS, RlweSet
from litepqc.model.sets import DEFAULT_SET
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator

_OPERATIONS = ("keygen", "encrypt", "decrypt")


def add_arguments(parser: Parser) -> None:
    parser.add_argument("text", nargs="?", default="Hello from LitePQC", metavar="TEXT", help="the message")
    device.add_arguments(parser)


def _check_length(message: bytes, limit: int) -> None:
    if len(message) > limit:
        raise UsageError(f"TEXT may be at most {limit} bytes, not {len(message)}")


def _excerpt(data: bytes) -> str:
    return f"{data[:16].hex()}... ({len(data)} bytes)"


class _Step(NamedTuple):
    outputs: tuple[bytes, ...]
    cycles: int


@dataclass(frozen=True)
class _Trip:
    """The three operations, with the same inputs on either path."""

    s: RlweSet
    block: bytes
    seed: bytes = field(default_factory=lambda: os.urandom(SEED_BYTES))
    coins: bytes = field(default_factory=lambda: os.urandom(SEED_BYTES))

    def keygen(self, soc: Device, path: PathChoice) -> _Step:
        return _Step(soc.keygen(self.s.name, seed=self.seed, path=path), soc.cycles)

    def encrypt(self, soc: Device, path: PathChoice, pk: bytes) -> _Step:
        return _Step((soc.encrypt(self.s.name, pk, self.block, coins=self.coins, path=path),), soc.cycles)

    def decrypt(self, soc: Device, path: PathChoice, sk: bytes, ct: bytes) -> _Step:
        return _Step((soc.decrypt(self.s.name, sk, ct, path=path),), soc.cycles)

    def whole(self, soc: Device, path: PathChoice) -> list[_Step]:
        keys = self.keygen(soc, path)
        pk, sk = keys.outputs
        sealed = self.encrypt(soc, path, pk)
        return [keys, sealed, self.decrypt(soc, path, sk, *sealed.outputs)]

    def encrypt_on(self, simulator: Simulator, timeout: float) -> _Step:
        """The CPU's encryption, which is half of all the demo's cycles."""
        soc = Device(Client(simulator, timeout, "the simulator"), warn=lambda _: None)
        pk, _ = self.keygen(soc, "hw").outputs
        return self.encrypt(soc, "cpu", pk)


def _spare(args: argparse.Namespace) -> AbstractContextManager[Simulator | None]:
    """A second simulator to share the work, where that saves time."""
    if args.port or args.trace or os.cpu_count() == 1:
        return nullcontext()
    return Simulator(profiles.from_arguments(args))


def _cycles(trips: dict[PathChoice, list[_Step]]) -> str:
    rows: list[dict[str, Any]] = []
    for i, operation in enumerate(_OPERATIONS):
        cycles = {str(path): steps[i].cycles for path, steps in trips.items()}
        speedup = cycles["cpu"] / cycles["hw"] if "hw" in cycles else None
        rows.append({"operation": operation, **cycles, "speedup": speedup})
    headings: dict[str, tables.Heading] = {
        "operation": "cycles",
        "cpu": "CPU alone",
        "hw": "coprocessor",
        "speedup": ("speed-up", "{:.1f}x"),
    }
    return tables.table(rows, headings, markdown=False)


def run(args: argparse.Namespace) -> None:
    message = os.fsencode(args.text)
    asked = [] if args.rlwe is None else [profiles.custom_set(args.rlwe)]
    _check_length(message, max(s.msg_bytes for s in asked or RLWE_SETS))
    warnings: list[str] = []
    with (
        ThreadPoolExecutor(1) as pool,
        _spare(args) as spare,
        device.connect(args) as client,
        attach(client, warnings.append, on_board=args.port is not None) as soc,
    ):
        accelerated = soc.info["accelerated"].split(",")
        on_board = [s for s in device.sets_in(accelerated) if isinstance(s, RlweSet)]
        s = max(
            asked or [*RLWE_SETS, *on_board], key=lambda s: (s.name in accelerated, s.name == DEFAULT_SET)
        )
        if not asked and s.name not in soc.info["sets"].split(","):
            raise Failure(
                f"the demo encrypts with R-LWE, which the console of the profile {soc.info['profile']} lacks; "
                "litepqc bench --path hw shows what it does"
            )
        _check_length(message, s.msg_bytes)
        trip = _Trip(s, message.ljust(s.msg_bytes, b"\0"))
        where = f"on {args.port}" if args.port else "in litex_sim"
        print(f"LitePQC {soc.info['version']} {where}, profile {soc.info['profile']}, set {s.name}\n")
        path: PathChoice = "hw" if s.name in accelerated else "cpu"
        shared = pool.submit(trip.encrypt_on, spare, client.timeout) if spare and path == "hw" else None
        trips: dict[PathChoice, list[_Step]] = {path: trip.whole(soc, path)}
        (pk, sk), (ct,), (block,) = outputs = [step.outputs for step in trips[path]]
        text = block.rstrip(b"\0").decode(errors="backslashreplace")
        print(f"message     {message.decode(errors='backslashreplace')}")
        print(f"public key  {_excerpt(pk)}\nciphertext  {_excerpt(ct)}")
        print(f"decrypted   {text}\n", flush=True)
        if shared:
            keys, opened = trip.keygen(soc, "cpu"), trip.decrypt(soc, "cpu", sk, ct)
            trips["cpu"] = [keys, shared.result(), opened]
        elif path == "hw":
            trips["cpu"] = trip.whole(soc, "cpu")

    if [step.outputs for step in trips["cpu"]] != outputs:
        raise Failure("the coprocessor and the CPU gave different bytes")
    if s.reliable and block != trip.block:
        raise Failure("the message came back changed")
    print(_cycles(trips))
    if "hw" in trips:
        print("\nBoth paths gave the same keys, ciphertext and message.")
    else:
        print("\nThis build does not accelerate R-LWE; litepqc bench shows what it does.")
    for warning in dict.fromkeys(warnings):
        print(f"Warning: {warning}.")
