"""Finding damage in a private key, which would otherwise give a wrong secret or signature and no error.

Whatever needs arithmetic on the key is left to the SoC, which does it in constant time. The one exception is
in `signing_pair`.
"""

import hashlib
import hmac
import os

from litepqc.host.device.api import Device, PathChoice
from litepqc.host.errors import Failure
from litepqc.host.keys.material import FormatError, Material
from litepqc.model.formats import codings
from litepqc.model.schemes.base import SEED_BYTES
from litepqc.model.schemes.rlwe import RlweSet
from litepqc.model.sets import find_signature


def decaps(soc: Device, key: Material, ct: bytes, path: PathChoice) -> bytes:
    """The shared secret, from an ML-KEM or Saber private key that has passed its checks."""
    if key.seed:
        _, sk = _expand_seed(soc, key, path)
    else:
        _check_pair(soc, key, path)
        sk = key.data
    return soc.decaps(key.set.name, sk, ct, path=path)


def signing_pair(soc: Device, key: Material, path: PathChoice) -> tuple[bytes, bytes]:
    """The public and the expanded key, from an ML-DSA private key that has passed its checks.

    No request finds the public key of an expanded one, so without a seed the model does that. Nothing can check K,
    which only goes into the choice of the masks.
    """
    s = find_signature(key.set.name)
    if key.seed:
        pk, sk = _expand_seed(soc, key, path)
        if s.stored_tr(sk) != s.tr(pk):
            raise Failure("the SoC gave two keys that are no pair; check the cable")
        return pk, sk
    if fault := s.key_fault(key.data):
        raise FormatError(f"is damaged: {fault}")
    pk = s.public_key(key.data)
    if key.public and key.public != pk:
        raise FormatError("is damaged: its private key does not give the public key beside it")
    return pk, key.data


def _expand_seed(soc: Device, key: Material, path: PathChoice) -> tuple[bytes, bytes]:
    """The pair of keys. Any bytes are a seed, so damage shows only against what else the file holds."""
    pk, sk = soc.keygen(key.set.name, seed=key.seed, path=path)
    if key.data and not hmac.compare_digest(key.data, sk):
        raise FormatError("holds a seed and an expanded key that differ")
    if key.public and key.public != pk:
        raise FormatError("is damaged: its seed does not give the public key beside it")
    return pk, sk


def _check_pair(soc: Device, key: Material, path: PathChoice) -> None:
    """An expanded key is s, the public key, its hash, and z. Nothing can check z, which only rejections use."""
    end = len(key.data) - 2 * SEED_BYTES
    pk, stored_hash = key.data[end - key.set.pk_bytes : end], key.data[end : end + SEED_BYTES]
    if hashlib.sha3_256(pk).digest() != stored_hash:
        raise FormatError("is damaged: the hash in it is not that of the public key in it")
    if key.public and key.public != pk:
        raise FormatError("is damaged: it holds two public keys that differ")
    if not stored_hash.hex().startswith(key.key_id):
        raise FormatError("is damaged: the key does not match its Key-Id")
    ct, sent = soc.encaps(key.set.name, pk, coins=os.urandom(SEED_BYTES), path=path)
    if soc.decaps(key.set.name, key.data, ct, path=path) != sent:
        raise FormatError("is damaged: it fails a pairwise check against the public key in it")


def decrypt(soc: Device, key: Material, ciphertext: Material, path: PathChoice) -> bytes:
    """Decrypt a ciphertext and, for R-LWE, check that the key is the one that it was made for.

    An R-LWE private key holds no public key to check it against, and the wrong one gives random bits, which pass
    for a padded message once in 256 times. But the right key leaves every coefficient near 0 or q/2, where the
    wrong one spreads them evenly. So adding q/8 to each changes a quarter of the wrong key's bits, and hardly
    any of the right key's: 2% with the noisiest built-in set, and 9% with the noisiest custom one. The line is drawn
    at an eighth.
    """
    block = soc.decrypt(key.set.name, key.data, ciphertext.data, path=path)
    if not isinstance(key.set, RlweSet):
        return block
    ring = key.set.ring
    packed = codings.packed(ring)
    c1, c2 = ciphertext.data[: packed.size], ciphertext.data[packed.size :]
    nudged = c1 + packed.encode([(x + ring.q // 8) % ring.q for x in packed.decode(c2)])
    again = soc.decrypt(key.set.name, key.data, nudged, path=path)
    changed = (int.from_bytes(block) ^ int.from_bytes(again)).bit_count()
    if changed > ring.n // 8:
        raise Failure(
            "decryption failed: the key or the ciphertext is damaged, since they do not fit together"
        )
    return block
