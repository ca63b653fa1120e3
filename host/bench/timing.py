"""Timing operations on the console, and checking every output that is timed against the model."""

import hashlib
import random
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from litepqc.host.device.client import Client, Reply
from litepqc.host.errors import Failure
from litepqc.model.formats import codings
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import SEED_BYTES, ParameterSet

Row = dict[str, Any]
"""A line of the report, as it stands in the JSON."""

_SMALL = 5
"""A magnitude that every multiplier takes in its second factor."""


def _require(condition: bool, what: str) -> None:
    if not condition:
        raise Failure(f"wrong result: {what}")


@dataclass(frozen=True)
class Timer:
    """Makes `runs` runs of everything, with inputs that depend on the number of the run alone."""

    client: Client
    runs: int

    def permutation(self) -> int:
        """Cycles of one Keccak permutation on the CPU: what the byte that fills a block adds to a hash."""
        cycles = []
        for size in (71, 72):
            reply = self.client.request("hash", alg="sha3-512", path="cpu", data=bytes(size))
            _require(reply["digest"] == hashlib.sha3_512(bytes(size)).digest(), "SHA3-512 on the CPU")
            cycles.append(reply.cycles)
        return cycles[1] - cycles[0]

    def round_trip(self, s: ParameterSet, path: str, run: int) -> list[Reply]:
        rng, request = random.Random(f"{s.name} {run}"), self.client.request
        seed, coins = rng.randbytes(s.seed_bytes), rng.randbytes(SEED_BYTES)
        keys = request("keygen", set=s.name, path=path, seed=seed)
        what = f"{s.name} on path {path}, run {run}"
        _, seal, open_ = s.operations
        _require((keys["pk"], keys["sk"]) == s.keygen(seed), f"keygen of {what}")
        message = rng.randbytes(s.msg_bytes)
        ct, sent = s.seal(keys["pk"], message, coins)
        sealed = request(seal, path=path, coins=coins, **({} if s.is_kem else {"msg": message}))
        _require(sealed["ct"] == ct and (not s.is_kem or sealed["ss"] == sent), f"{seal} of {what}")
        opened = request(open_, path=path)
        _require(opened["ss" if s.is_kem else "msg"] == s.open(keys["sk"], ct), f"{open_} of {what}")
        return [keys, sealed, opened]

    def scheme(self, s: ParameterSet, paths: list[str], permutation: int) -> list[Row]:
        trips = {path: [self.round_trip(s, path, run) for run in range(self.runs)] for path in paths}
        return [
            {"set": s.name, "operation": operation}
            | _summary({path: [trip[i] for trip in trips[path]] for path in paths}, permutation)
            for i, operation in enumerate(s.operations)
        ]

    def product(self, ring: Ring, paths: list[str]) -> Row:
        words, replies = codings.words(ring), {path: list[Reply]() for path in paths}
        for run in range(self.runs):
            rng = random.Random(f"{ring} {run}")
            a = [rng.randrange(ring.q) for _ in range(ring.n)]
            b = [rng.randint(-_SMALL, _SMALL) % ring.q for _ in range(ring.n)]
            for path in paths:
                reply = self.client.request(
                    "polymul", n=ring.n, q=ring.q, path=path, a=words.encode(a), b=words.encode(b)
                )
                _require(reply["d"] == words.encode(ring.mul(a, b)), f"the product in {ring} on path {path}")
                replies[path].append(reply)
        return {"ring": str(ring)} | _summary(replies, 0)


def _summary(replies: dict[str, list[Reply]], permutation: int) -> Row:
    row: Row = {"cpu": None, "hw": None, "speedup": None, "hash_share": None}
    for path, runs in replies.items():
        cycles = [reply.cycles for reply in runs]
        stack = max(int(reply.values["stack"]) for reply in runs)
        row[path] = {
            "min": min(cycles),
            "median": median_low(cycles),
            "max": max(cycles),
            "stack_bytes": stack,
        }
        if path == "cpu" and permutation:
            hashing = permutation * sum(int(reply.values["permutations"]) for reply in runs)
            row["hash_share"] = round(hashing / sum(cycles), 3)
    if row["cpu"] and row["hw"]:
        row["speedup"] = round(row["cpu"]["median"] / row["hw"]["median"], 1)
    return row
