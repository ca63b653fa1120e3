"""Timing ML-DSA on the console. One signature says little, since its time grows with its attempts."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from litepqc.host.measure.bench.timing import Cost, Row, Timer, require, summary
from litepqc.model.schemes.base import SEED_BYTES
from litepqc.model.schemes.mldsa import MldsaSet

OPERATIONS = ("keygen", "sign-once", "sign-retry", "sign-mean", "verify")
"""Signing in one attempt; what a rejected attempt adds; and the mean that follows from the expected attempts."""

MESSAGE_BYTES = 32

_REJECTIONS = {"hw": 24, "cpu": 3}
"""How many rejected attempts a run averages. They differ, as each ends at the first check that fails."""


def _coins(s: MldsaSet, sk: bytes, mu: bytes, rejections: int) -> Iterator[bytes]:
    """Coins for signatures that have so many rejected attempts in all.

    Each is chosen by its number of attempts alone, which says nothing of where an attempt ends.
    """
    for number in count():
        coins = number.to_bytes(SEED_BYTES, "little")
        attempts = s.sign_mu(sk, mu, coins).attempts
        if 0 < attempts - 1 <= rejections:
            yield coins
            rejections -= attempts - 1
        if not rejections:
            return


def _run(timer: Timer, s: MldsaSet, path: str, run: int) -> list[Cost]:
    rng, request = random.Random(f"{s.name} {run}"), timer.client.request
    seed, msg = rng.randbytes(s.seed_bytes), rng.randbytes(MESSAGE_BYTES)
    what = f"{s.name} on path {path}, run {run}"
    pk, sk = s.keygen(seed)
    mu = s.mu(s.tr(pk), msg)

    def sign(coins: bytes) -> Cost:
        reply = request("sign", path=path, msg=msg, coins=coins)
        require((reply["sig"], int(reply.values["attempts"])) == s.sign_mu(sk, mu, coins), f"sign of {what}")
        return Cost.of(reply)

    keys = request("keygen", set=s.name, path=path, seed=seed)
    require((keys["pk"], keys["sk"]) == (pk, sk), f"keygen of {what}")
    once, rejections = sign(s.coins_for(sk, mu, attempts=1)), _REJECTIONS[path]
    verified = Cost.of(request("verify", path=path, msg=msg))
    longer = [sign(coins) for coins in _coins(s, sk, mu, rejections)]
    retry = Cost(
        cycles=sum(cost.cycles - once.cycles for cost in longer) / rejections,
        permutations=sum(cost.permutations - once.permutations for cost in longer) / rejections,
        stack=max(cost.stack for cost in longer),
    )
    mean = replace(
        retry,
        cycles=once.cycles + (s.mean_attempts - 1) * retry.cycles,
        permutations=once.permutations + (s.mean_attempts - 1) * retry.permutations,
    )
    return [Cost.of(keys), once, retry, mean, verified]


def rows(timer: Timer, s: MldsaSet, paths: list[str], permutation: int) -> list[Row]:
    runs = {path: [_run(timer, s, path, run) for run in range(timer.runs)] for path in paths}
    return [
        {"set": s.name, "operation": operation}
        | summary({path: [run[i] for run in runs[path]] for path in paths}, permutation, typical="mean")
        for i, operation in enumerate(OPERATIONS)
    ]
