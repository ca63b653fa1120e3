"""Signatures that stand on each edge of verification, made from the model.

Their public key has t1 = 0, so that w is A z whatever the challenge. Any z and any hints can then be given the
commitment that fits them, and a malformed signature fails only on the rule that it breaks.
"""

import random
from dataclasses import dataclass
from itertools import accumulate

from litepqc.model.rings import MLDSA

Q = MLDSA.q
RHO = bytes(range(32))
MESSAGE = b"an edge"


@dataclass(frozen=True)
class Case:
    name: str
    sig: bytes
    valid: bool


def public_key(s):
    return RHO.ljust(s.pk_bytes, b"\0")


def _vector(length, entries=()):
    """Zeros, but for entries of (polynomial, place, value)."""
    v = [[0] * 256 for _ in range(length)]
    for index, place, value in entries:
        v[index][place] = value % Q
    return v


def _rows(s, hints):
    """`hints` gives the places of some rows. The last row is -1."""
    by_row = {row % s.rows: list(places) for row, places in hints.items()}
    return [by_row.get(row, []) for row in range(s.rows)]


def _listed(s, hints):
    """HintBitPack of the places as they are given."""
    rows = _rows(s, hints)
    return b"".join(map(bytes, rows)).ljust(s.omega, b"\0") + bytes(accumulate(map(len, rows)))


def _forged(s, z, hints, listed=None):
    """Its commitment is that of `hints`, which it lists unless `listed` stands in."""
    w, rows = s.matrix_times(RHO, z), _rows(s, hints)
    w1 = [[s.rounding.use_hint(x, i in row) for i, x in enumerate(a)] for a, row in zip(w, rows, strict=True)]
    commitment = s.commit(s.mu(s.tr(public_key(s)), MESSAGE), w1)
    return commitment + s.z.encode(*z) + (listed or _listed(s, hints))


def _sound_z(s):
    rng, most = random.Random(s.name), s.gamma1 - s.beta - 1
    return [[rng.randint(-most, most) % Q for _ in range(256)] for _ in range(s.columns)]


def _with(data, changes):
    changed = bytearray(data)
    for at, value in changes.items():
        changed[at] = value
    return bytes(changed)


def sound_hints(s):
    every = range(s.rows)
    cases = {
        "one hint at place 0, which looks like padding": {-1: [0]},
        "the first and last places of every row": dict.fromkeys(every, (0, 255)),
        "places that fall from row to row": {row: [200 - row] for row in every},
        "empty rows between others": {0: [7], -1: [7]},
        "omega hints in the first row": {0: range(s.omega)},
        "omega hints in the last row": {-1: range(256 - s.omega, 256)},
        "no hints": {},
    }
    return [Case(name, _forged(s, _sound_z(s), hints), True) for name, hints in cases.items()]


def malformed_hints(s):
    """Each has the commitment of the hints that a careless reader would find in it."""
    omega, pair, ends = s.omega, {0: [3, 9]}, {0: [3], -1: [9]}
    # One place more would be the first count, which is above the last row's places.
    brimful = {0: range(omega - 10), -1: range(10)}
    cases = {
        "a repeated place": (pair, _listed(s, {0: [3, 3, 9]})),
        "place 0 repeated": ({-1: [0]}, _listed(s, {-1: [0, 0]})),
        "place 255 repeated": ({-1: [255]}, _listed(s, {-1: [255, 255]})),
        "places out of order": (pair, _listed(s, {0: [9, 3]})),
        "places out of order, read up to there": ({-1: [9]}, _listed(s, {-1: [9, 3]})),
        "padding that starts with 1": (pair, _with(_listed(s, pair), {2: 1})),
        "padding that ends with 128": (pair, _with(_listed(s, pair), {omega - 1: 128})),
        "padding in a list of no hints": ({}, _with(_listed(s, {}), {0: 255})),
        "a count that falls": (ends, _with(_listed(s, ends), {-2: 0}), {0: [3], -1: [3, 9]}),
        "a last count that falls": ({0: [0]}, _with(_listed(s, {0: [0]}), {-1: 0})),
        "a count of omega + 1": (brimful, _with(_listed(s, brimful), {-1: omega + 1}),
                                 brimful | {-1: [*range(10), omega - 10]}),
        "a count with its top bit set": (pair, _with(_listed(s, pair), {-1: 128 + 2})),
        "a first count of 255": ({}, _with(_listed(s, {}), {omega: 255})),
        "every count 255": ({0: range(omega)}, bytes(range(omega)) + b"\xff" * s.rows),
    }  # fmt: skip
    return [
        Case(name, _forged(s, _sound_z(s), reading, listed), False)
        for name, (hints, listed, *others) in cases.items()
        for reading in (hints, *others)
    ]


def z_at_its_bound(s):
    bound, first, last = s.gamma1 - s.beta, (0, 0), (s.columns - 1, 255)
    edges = [sign * size for size in (bound - 1, bound) for sign in (1, -1)]
    entries = [(*first, s.gamma1), (1, 1, 1 - s.gamma1), *((*at, x) for at in (first, last) for x in edges)]
    return [
        Case(f"z[{j}][{i}] = {x}", _forged(s, _vector(s.columns, [(j, i, x)]), {}), abs(x) < bound)
        for j, i, x in entries
    ]


def roundings(s):
    """A coefficient of w on each edge of Decompose, with and without a hint.

    With a constant k as z's first polynomial, w is k times the matrix's first column. For some coefficient of
    that, the k that gives the wanted value is small enough.
    """
    column = s.matrix_times(RHO, _vector(s.columns, [(0, 0, 1)]))
    step, half = s.rounding.step, s.gamma2
    lows_near_0 = [0, Q - 1, step - 1, step + 1, Q - 1 - step, Q - step]
    highs_that_change = [half, half + 1, Q - 1 - half, Q - half]
    cases = []
    for x in [*highs_that_change, *lows_near_0, step]:
        factors = ((row, i, x * pow(a, -1, Q) % Q) for row, p in enumerate(column) for i, a in enumerate(p))
        row, i, k = next(f for f in factors if abs(MLDSA.centred(f[2])) < s.gamma1 - s.beta)
        z = _vector(s.columns, [(0, 0, k)])
        assert s.matrix_times(RHO, z)[row][i] == x
        cases += [
            Case(f"w = {x} with hints {hints}", _forged(s, z, hints), True) for hints in ({}, {row: [i]})
        ]
    return cases


def spoilt(s):
    """A hint too many or too few, and a commitment that is wrong in one bit."""
    z, pair = _sound_z(s), {0: [3, 9]}
    sig = _forged(s, z, pair)
    cases = {
        f"byte {at} of the commitment": _with(sig, {at: sig[at] ^ 128}) for at in (0, s.commitment_bytes - 1)
    }
    cases["a lost hint"] = _forged(s, z, pair, _listed(s, {0: [3]}))
    cases["a spurious hint"] = _forged(s, z, pair, _listed(s, pair | {-1: [255]}))
    return [Case(name, sig, False) for name, sig in cases.items()]


KINDS = [sound_hints, malformed_hints, z_at_its_bound, roundings, spoilt]
