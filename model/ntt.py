"""The negacyclic number-theoretic transform.

The forward transform is Cooley-Tukey with the twist folded into its twiddles, and leaves its result in
bit-reversed order. Where q has an n-th root of unity but no 2n-th, it stops one level early and the pointwise
product works on pairs. For q = 3329 that is exactly the transform of FIPS 203, and for 8380417 that of FIPS 204.
"""

from functools import cache

from litepqc.model.rings import Poly, Ring

_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)  # Miller-Rabin is exact with these below 2^64.


def is_prime(q: int) -> bool:
    if any(q % p == 0 for p in _WITNESSES):
        return q in _WITNESSES
    twos = ((q - 1) & (1 - q)).bit_length() - 1
    odd = (q - 1) >> twos
    return all(
        pow(a, odd, q) == 1 or any(pow(a, odd << i, q) == q - 1 for i in range(twos)) for a in _WITNESSES
    )


def has_transform(ring: Ring) -> bool:
    return (ring.q - 1) % ring.n == 0 and is_prime(ring.q)


def nearest_ring(ring: Ring) -> Ring:
    """The ring of the same degree, with a complete transform, whose modulus is closest."""
    step = 2 * ring.n
    base = ring.q // step * step + 1
    moduli = (base + k * step for k in sorted(range(-999, 1000), key=lambda k: abs(base + k * step - ring.q)))
    return Ring(ring.n, next(q for q in moduli if 2 < q < 1 << 58 and is_prime(q)))


def is_paired(ring: Ring) -> bool:
    """Whether the transform stops at pairs of coefficients."""
    return (ring.q - 1) % (2 * ring.n) != 0


def levels(ring: Ring) -> int:
    return ring.n.bit_length() - 1 - is_paired(ring)


@cache
def twiddles(ring: Ring) -> tuple[int, ...]:
    """Entry k serves the k-th block of butterflies, counted from 1 through all levels.

    It is root^bitreverse(k), for the smallest primitive root of unity of order 2^(levels + 1).
    """
    if not has_transform(ring):
        raise ValueError(f"ring {ring} has no transform: q must be a prime that is 1 modulo n")
    q, depth = ring.q, levels(ring)
    count = 1 << depth
    candidates = (pow(g, (q - 1) // (2 * count), q) for g in range(2, q))
    some_root = next(r for r in candidates if pow(r, count, q) == q - 1)
    root = min(pow(some_root, e, q) for e in range(1, 2 * count, 2))
    return tuple(pow(root, int(f"{k:0{depth}b}"[::-1], 2), q) for k in range(count))


def pair_twiddles(ring: Ring) -> list[int]:
    """Pair i of a paired transform is a residue modulo x^2 - (entry i)."""
    return [sign * w % ring.q for w in twiddles(ring)[ring.n // 4 :] for sign in (1, -1)]


def forward(ring: Ring, a: Poly) -> Poly:
    a, table = list(a), twiddles(ring)
    for level in range(levels(ring)):
        span = ring.n >> (level + 1)
        for block in range(1 << level):
            w = table[(1 << level) + block]
            for i in range(2 * span * block, 2 * span * block + span):
                t = a[i + span] * w
                a[i], a[i + span] = (a[i] + t) % ring.q, (a[i] - t) % ring.q
    return a


def inverse(ring: Ring, a: Poly) -> Poly:
    """Gentleman-Sande, halving at each level, on the forward table read backwards."""
    a, table, half = list(a), twiddles(ring), (ring.q + 1) // 2
    for level in reversed(range(levels(ring))):
        span = ring.n >> (level + 1)
        for block in range(1 << level):
            w = table[(2 << level) - 1 - block]
            for i in range(2 * span * block, 2 * span * block + span):
                u, v = a[i], a[i + span]
                a[i], a[i + span] = (u + v) * half % ring.q, (v - u) * half * w % ring.q
    return a


def pointwise(ring: Ring, a: Poly, b: Poly) -> Poly:
    """The product of two transformed polynomials."""
    if not is_paired(ring):
        return [x * y % ring.q for x, y in zip(a, b, strict=True)]
    result = []
    for i, gamma in enumerate(pair_twiddles(ring)):
        a0, a1, b0, b1 = *a[2 * i : 2 * i + 2], *b[2 * i : 2 * i + 2]
        result += [(a0 * b0 + a1 * b1 * gamma) % ring.q, (a0 * b1 + a1 * b0) % ring.q]
    return result
