"""Private keys that put the first attempt at a signature on an edge, made from the model.

An attempt's mask and challenge follow from rho, K, the message and the coins. So s1, s2 and t0 can be chosen
afterwards, to give a coefficient of c s1, c s2 or c t0 any value within reach. Signing does not check that the
parts of a key belong together.
"""

import random
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice, product

from litepqc.model.hashes import Hash
from litepqc.model.rings import MLDSA
from litepqc.model.schemes.mldsa import MldsaSet, norm

Q = MLDSA.q
MU = bytes(range(64))
SEARCH = 500


@dataclass(frozen=True)
class Job:
    """A key and the coins to sign MU with. `parts` has the polynomials that are not 0, as by ("s1", 2)."""

    s: MldsaSet
    coins: bytes
    key: bytes = bytes(32)
    parts: dict = field(default_factory=dict)

    @property
    def sk(self):
        def vector(name, length, modulus=Q):
            return [[x % modulus for x in self.parts.get((name, i), [0] * 256)] for i in range(length)]

        s = self.s
        secrets = s.secret.encode(*vector("s1", s.columns), *vector("s2", s.rows))
        t0 = s.t0.encode(*vector("t0", s.rows, 1 << s.t0.bits))  # That coding takes the low bits of t.
        return bytes(32) + self.key + bytes(64) + secrets + t0

    def attempts(self, count):
        return list(islice(self.s.attempts(self.sk, MU, self.coins), count))

    def failures(self, count):
        """The checks that reject each of the first attempts."""
        return [self.s.failed_checks(attempt) for attempt in self.attempts(count)]

    def signed(self):
        return self.s.sign_mu(self.sk, MU, self.coins)

    def steered(self, name, index, place, amount):
        """With the least polynomial whose product with the first challenge has `amount` at `place`."""
        (first,) = self.attempts(1)
        c = self.s.challenge.sample(Hash.SHAKE256.stream(first.commitment))
        terms, poly = [(i, MLDSA.centred(x)) for i, x in enumerate(c) if x], [0] * 256
        for number, (i, sign) in enumerate(terms):
            share = (amount + number) // len(terms)
            poly[(place - i) % 256] = share * sign * (1 if i <= place else -1)
        return replace(self, parts=self.parts | {(name, index): poly})

    def filled(self, rng, **limits):
        """With random polynomials in the parts named, up to the magnitude given."""
        lengths = {"s1": self.s.columns, "s2": self.s.rows, "t0": self.s.rows}
        parts = {
            (name, i): [rng.randint(-limit, limit) for _ in range(256)]
            for name, limit in limits.items()
            for i in range(lengths[name])
        }
        return replace(self, parts=self.parts | parts)


@cache
def _numbered(s, number):
    job = Job(s, number.to_bytes(32))
    return job, job.attempts(1)[0]


def accepted_at_once(s):
    """Jobs with s1, s2 and t0 of 0 whose first attempt is accepted, each with that attempt."""
    jobs = (_numbered(s, number) for number in range(SEARCH))
    return ((job, attempt) for job, attempt in jobs if not s.failed_checks(attempt))


def _coefficients(v):
    return ((row, i, MLDSA.centred(x)) for row, a in enumerate(v) for i, x in enumerate(a))


def _at_bound(s, check, sign):
    """Two jobs: a coefficient under this check is just below its bound, and on it. All others pass."""
    part, direction, reach, bound = {
        "z": ("s1", 1, s.beta, s.gamma1 - s.beta),
        "low": ("s2", -1, s.beta, s.gamma2 - s.beta),
        "ct0": ("t0", 1, s.tau * 4095, s.gamma2),
    }[check]
    for job, attempt in accepted_at_once(s):
        row, i, x = max(_coefficients(getattr(attempt, check)), key=lambda entry: sign * entry[2])
        if bound - sign * x > reach:
            continue
        pair = [job.steered(part, row, i, direction * (sign * size - x)) for size in (bound - 1, bound)]
        below, on = (each.attempts(1)[0] for each in pair)
        if (s.failed_checks(below), s.failed_checks(on), norm(getattr(on, check))) == ([], [check], bound):
            return pair
    raise LookupError(check)


@cache
def checks_at_their_bounds(s):
    """Only in the smallest set can c t0 reach its bound."""
    checks = ["ct0"] * (s.tau * 4095 >= s.gamma2) + ["low", "z"]
    return {
        f"{check} {name} its bound, with sign {sign}": job
        for check, sign in product(checks, (1, -1))
        for name, job in zip(("below", "on"), _at_bound(s, check, sign), strict=True)
    }


def _low_part(s, total, under_zero):
    """A job in which a low part comes to `total` with c t0, under a high part that is 0 or is not."""
    for job, attempt in accepted_at_once(s):
        for row, i, x in _coefficients(attempt.low):
            if (attempt.high[row][i] == 0) == under_zero and abs(total - x) < s.gamma2 // 4:
                steered = job.steered("t0", row, i, total - x)
                (first,) = steered.attempts(1)
                assert not s.failed_checks(first) and MLDSA.centred(first.ct0[row][i]) == total - x
                return steered, bool(first.hints[row][i])
    raise LookupError(total)


@cache
def hints_at_their_edges(s):
    """The last is the one that gets a spurious hint from a signer who compares the low part with -gamma_2."""
    half, jobs = s.gamma2, {}
    edges = [(half, False, False), (half + 1, False, True), (-half, False, True), (-half - 1, True, True)]
    for total, under_zero, is_hint in [*edges, (-half, True, False)]:
        job, got_hint = _low_part(s, total, under_zero)
        assert got_hint == is_hint
        jobs[f"a low part of {total} under a high part {'of' if under_zero else 'above'} 0"] = job
    return jobs


def hint_count(attempt):
    return sum(x != 0 for a in attempt.hints for x in a)


@cache
def numbers_of_hints(s):
    """No hints, as many as there is room for, and one more."""
    job, bare = next(accepted_at_once(s))
    jobs = {"no hints": job}
    # Hints fall where c t0 carries a coefficient over an edge. These t0 make about omega of them.
    size = round(s.omega * s.rounding.step / (256 * s.rows * 0.8 * s.tau**0.5))
    for count in (s.omega, s.omega + 1):
        rng = random.Random(count)
        t0s = ({("t0", i): rng.choices((-size, size), k=256) for i in range(s.rows)} for _ in range(SEARCH))
        candidates = ((each, each.attempts(1)[0]) for each in (replace(job, parts=t0) for t0 in t0s))
        jobs[f"{count} hints"] = next(
            each for each, first in candidates if hint_count(first) == count and norm(first.ct0) < s.gamma2
        )
    assert hint_count(bare) == 0
    return jobs


KINDS = [checks_at_their_bounds, hints_at_their_edges, numbers_of_hints]
