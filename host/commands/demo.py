"""`litepqc demo`: one message through the SoC, on both paths."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from litepqc.host import device
from litepqc.host.device.client import Client, Reply
from litepqc.host.errors import Failure, UsageError
from litepqc.host.reports import tables
from litepqc.model.schemes.base import SEED_BYTES
from litepqc.model.schemes.rlwe import RLWE_SETS, RlweSet
from litepqc.model.sets import DEFAULT_SET
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator

_OPERATIONS = ("keygen", "encrypt", "decrypt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="Hello from LitePQC", metavar="TEXT", help="the message")
    device.add_arguments(parser)


def _check_length(message: bytes, limit: int) -> None:
    if len(message) > limit:
        raise UsageError(f"TEXT may be at most {limit} bytes, not {len(message)}")


def _excerpt(data: bytes) -> str:
    return f"{data[:16].hex()}... ({len(data)} bytes)"


@dataclass(frozen=True)
class _Trip:
    """The three requests, with the same inputs on either path."""

    s: RlweSet
    block: bytes
    seed: bytes = field(default_factory=lambda: os.urandom(SEED_BYTES))
    coins: bytes = field(default_factory=lambda: os.urandom(SEED_BYTES))

    def keygen(self, client: Client, path: str) -> Reply:
        return client.request("keygen", set=self.s.name, path=path, seed=self.seed)

    def encrypt(self, client: Client, path: str) -> Reply:
        return client.request("encrypt", path=path, msg=self.block, coins=self.coins)

    def whole(self, client: Client, path: str) -> list[Reply]:
        return [self.keygen(client, path), self.encrypt(client, path), client.request("decrypt", path=path)]

    def encrypt_on(self, simulator: Simulator, timeout: float) -> Reply:
        """The CPU's encryption, which is half of all the demo's cycles."""
        client = Client(simulator, timeout, "the simulator")
        self.keygen(client, "hw")
        return self.encrypt(client, "cpu")


def _spare(args: argparse.Namespace) -> AbstractContextManager[Simulator | None]:
    """A second simulator to share the work, where that saves time."""
    if args.port or args.trace or os.cpu_count() == 1:
        return nullcontext()
    return Simulator(profiles.from_arguments(args))


def _cycles(trips: dict[str, list[Reply]]) -> str:
    rows: list[dict[str, Any]] = []
    for i, operation in enumerate(_OPERATIONS):
        cycles = {path: replies[i].cycles for path, replies in trips.items()}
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
    with ThreadPoolExecutor(1) as pool, _spare(args) as spare, device.connect(args) as client:
        info = client.request("info")
        accelerated = info.items("accelerated")
        on_board = [s for s in device.sets_in(accelerated) if isinstance(s, RlweSet)]
        s = max(
            asked or [*RLWE_SETS, *on_board], key=lambda s: (s.name in accelerated, s.name == DEFAULT_SET)
        )
        _check_length(message, s.msg_bytes)
        trip = _Trip(s, message.ljust(s.msg_bytes, b"\0"))
        where = f"on {args.port}" if args.port else "in litex_sim"
        print(f"LitePQC {info.values['version']} {where}, profile {info.values['profile']}, set {s.name}\n")
        path = "hw" if s.name in accelerated else "cpu"
        shared = pool.submit(trip.encrypt_on, spare, client.timeout) if spare and path == "hw" else None
        trips = {path: trip.whole(client, path)}
        keys, sealed, opened = trips[path]
        text = opened["msg"].rstrip(b"\0").decode(errors="backslashreplace")
        print(f"message     {message.decode(errors='backslashreplace')}")
        print(f"public key  {_excerpt(keys['pk'])}\nciphertext  {_excerpt(sealed['ct'])}")
        print(f"decrypted   {text}\n", flush=True)
        if shared:
            keys, opened_again = trip.keygen(client, "cpu"), client.request("decrypt", path="cpu")
            trips["cpu"] = [keys, shared.result(), opened_again]
        elif path == "hw":
            trips["cpu"] = trip.whole(client, "cpu")
        client.request("wipe")

    if [reply.values for reply in trips["cpu"]] != [reply.values for reply in trips[path]]:
        raise Failure("the coprocessor and the CPU gave different bytes")
    if s.reliable and opened["msg"] != trip.block:
        raise Failure("the message came back changed")
    print(_cycles(trips))
    if "hw" in trips:
        print("\nBoth paths gave the same keys, ciphertext and message.")
    else:
        print("\nThis build does not accelerate R-LWE; litepqc bench shows what it does.")
    if not s.reliable:
        print(f"Warning: {opened.values['warning']}.")
