"""Opening an R-LWE ciphertext of format 1, which release 0.2.0 and earlier wrote.

Its block is one byte of length, the message, and zeros. Nothing in it shows whether it was changed.
"""

from litepqc.host.device.api import Device, PathChoice
from litepqc.host.errors import Failure
from litepqc.host.keys.material import Material
from litepqc.model.schemes.rlwe import RlweSet


def unpad(block: bytes) -> bytes:
    end = 1 + block[0]
    if end > len(block) or any(block[end:]):
        raise Failure("decryption failed: the ciphertext or key is damaged, or a paper set decrypted wrongly")
    return block[1:end]


def decrypt_block(soc: Device, key: Material, ciphertext: bytes, path: PathChoice) -> bytes:
    """Decrypt a ciphertext, and check that the key is the one that it was made for.

    An R-LWE private key holds no public key to check it against, and the wrong one gives random bits, which pass
    for a padded message once in 256 times. But the right key leaves every coefficient near 0 or q/2, where the
    wrong one spreads them evenly. So adding q/8 to each changes a quarter of the wrong key's bits, and hardly
    any of the right key's: 2% with the noisiest built-in set, and 9% with the noisiest custom one. The line is drawn
    at an eighth.
    """
    s = key.set
    assert isinstance(s, RlweSet)
    block = soc.decrypt(s.name, key.data, ciphertext, path=path)
    c1, c2 = ciphertext[: s.packed.size], ciphertext[s.packed.size :]
    nudged = c1 + s.packed.encode([(x + s.ring.q // 8) % s.ring.q for x in s.packed.decode(c2)])
    again = soc.decrypt(s.name, key.data, nudged, path=path)
    changed = (int.from_bytes(block) ^ int.from_bytes(again)).bit_count()
    if changed > s.ring.n // 8:
        raise Failure(
            "decryption failed: the key or the ciphertext is damaged, since they do not fit together"
        )
    return block
