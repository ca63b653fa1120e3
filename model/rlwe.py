"""R-LWE encryption: the reference for the firmware. It does not check its inputs."""

from collections.abc import Callable

from litepqc.model import lfsr
from litepqc.model.codings import Coding, layout
from litepqc.model.distributions import Distribution, sample
from litepqc.model.hashes import Hash
from litepqc.model.rings import Poly
from litepqc.model.sets import SEED_BYTES, RlweSet


def _sample(s: RlweSet, d: Distribution, stream: Callable[[int], bytes], insecure_lfsr: bool) -> Poly:
    return lfsr.sample(s.ring, d, stream(lfsr.SEED_BYTES)) if insecure_lfsr else sample(s.ring, d, stream)


def _uniform(s: RlweSet, rho: bytes, insecure_lfsr: bool) -> Poly:
    return _sample(s, Distribution.UNIFORM16, Hash.SHAKE128.stream(rho), insecure_lfsr)


def _noise(s: RlweSet, seed: bytes, nonce: int, insecure_lfsr: bool) -> Poly:
    return _sample(s, s.noise, Hash.SHAKE256.stream(seed + bytes([nonce])), insecure_lfsr)


def keygen(s: RlweSet, seed: bytes, insecure_lfsr: bool = False) -> tuple[bytes, bytes]:
    """The public and the secret key."""
    ring, packed = s.ring, layout(s.ring, Coding.PACKED)
    digest = Hash.SHA3_512.digest(seed + bytes([s.id]), 2 * SEED_BYTES)
    rho, noise = digest[:SEED_BYTES], digest[SEED_BYTES:]
    r1, r2 = (_noise(s, noise, nonce, insecure_lfsr) for nonce in (0, 1))
    p = ring.sub(r1, ring.mul(_uniform(s, rho, insecure_lfsr), r2))
    return packed.encode(p) + rho, packed.encode(r2)


def encrypt(s: RlweSet, pk: bytes, msg: bytes, coins: bytes, insecure_lfsr: bool = False) -> bytes:
    ring, packed = s.ring, layout(s.ring, Coding.PACKED)
    p, a = packed.decode(pk[: packed.size]), _uniform(s, pk[packed.size :], insecure_lfsr)
    e1, e2, e3 = (_noise(s, coins, nonce, insecure_lfsr) for nonce in (2, 3, 4))
    c1 = ring.add(ring.mul(a, e1), e2)
    c2 = ring.add(ring.add(ring.mul(p, e1), e3), layout(ring, Coding.MESSAGE).decode(msg))
    return packed.encode(c1) + packed.encode(c2)


def decrypt(s: RlweSet, sk: bytes, ct: bytes) -> bytes:
    ring, packed = s.ring, layout(s.ring, Coding.PACKED)
    c1, c2 = packed.decode(ct[: packed.size]), packed.decode(ct[packed.size :])
    return layout(ring, Coding.MESSAGE).encode(ring.add(ring.mul(c1, packed.decode(sk)), c2))
