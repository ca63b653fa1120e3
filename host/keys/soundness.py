"""Finding damage in a private key, which would otherwise give a wrong secret and no error.

Whatever needs arithmetic on the key is left to the SoC, which does it in constant time.
"""

import hashlib
import hmac
import os

from litepqc.host.device.client import Client, Reply
from litepqc.host.errors import Failure
from litepqc.host.keys.material import FormatError, Material
from litepqc.model.formats import codings
from litepqc.model.schemes.base import SEED_BYTES
from litepqc.model.schemes.rlwe import RlweSet


def load_kem_key(client: Client, key: Material, path: str | None) -> None:
    """Check an ML-KEM or Saber private key, and leave it as the one that the console remembers."""
    if key.seed:
        _check_seed(client, key, path)
    else:
        _check_pair(client, key, path)


def _check_seed(client: Client, key: Material, path: str | None) -> None:
    """Any bytes are a seed, so damage shows only against what else the file holds."""
    expanded = client.request("keygen", set=key.set.name, path=path, seed=key.seed)
    if key.data and not hmac.compare_digest(key.data, expanded["sk"]):
        raise FormatError("holds a seed and an expanded key that differ")
    if key.public and key.public != expanded["pk"]:
        raise FormatError("is damaged: its seed does not give the public key beside it")


def _check_pair(client: Client, key: Material, path: str | None) -> None:
    """An expanded key is s, the public key, its hash, and z. Nothing can check z, which only rejections use."""
    end = len(key.data) - 2 * SEED_BYTES
    pk, stored_hash = key.data[end - key.set.pk_bytes : end], key.data[end : end + SEED_BYTES]
    if hashlib.sha3_256(pk).digest() != stored_hash:
        raise FormatError("is damaged: the hash in it is not that of the public key in it")
    if key.public and key.public != pk:
        raise FormatError("is damaged: it holds two public keys that differ")
    if not stored_hash.hex().startswith(key.key_id):
        raise FormatError("is damaged: the key does not match its Key-Id")
    sent = client.request("encaps", set=key.set.name, path=path, pk=pk, coins=os.urandom(SEED_BYTES))
    received = client.request("decaps", path=path, sk=key.data)
    if received["ss"] != sent["ss"]:
        raise FormatError("is damaged: it fails a pairwise check against the public key in it")


def decrypt(client: Client, key: Material, ciphertext: Material, path: str | None) -> Reply:
    """Decrypt a ciphertext and, for R-LWE, check that the key is the one that it was made for.

    An R-LWE private key holds no public key to check it against, and the wrong one gives random bits, which pass
    for a padded message once in 256 times. But the right key leaves every coefficient near 0 or q/2, where the
    wrong one spreads them evenly. So adding q/8 to each changes a quarter of the wrong key's bits, and hardly
    any of the right key's: 2% with the noisiest built-in set, and 9% with the noisiest custom one. The line is drawn
    at an eighth.
    """
    reply = client.request("decrypt", set=key.set.name, path=path, sk=key.data, ct=ciphertext.data)
    if key.set.scheme != RlweSet.scheme:
        return reply
    ring = key.set.ring
    packed = codings.packed(ring)
    c1, c2 = ciphertext.data[: packed.size], ciphertext.data[packed.size :]
    nudged = c1 + packed.encode([(x + ring.q // 8) % ring.q for x in packed.decode(c2)])
    again = client.request("decrypt", path=path, ct=nudged)
    changed = (int.from_bytes(reply["msg"]) ^ int.from_bytes(again["msg"])).bit_count()
    if changed > ring.n // 8:
        raise Failure(
            "decryption failed: the key or the ciphertext is damaged, since they do not fit together"
        )
    return reply
