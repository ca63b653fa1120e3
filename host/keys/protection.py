"""PKCS#8 under a passphrase: PBES2 of RFC 8018, with PBKDF2 or scrypt, and AES in CBC mode.

`cryptography` has this too, but only for the keys that it can load, and ML-KEM-512 is not among them.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from cryptography.hazmat.primitives.padding import PKCS7
from pyasn1.codec.der import encoder
from pyasn1.type import univ
from pyasn1_modules import rfc5958, rfc7914, rfc8018

from litepqc.host.keys import asn1, der
from litepqc.host.keys.material import FormatError, Material

Passphrases = Callable[[], Iterable[bytes]]
"""Gives those to try. It is called only for a key that needs one, since it may prompt."""

ITERATIONS = 600_000
"""Of PBKDF2-HMAC-SHA256, in the keys that we write."""

# A file names its own cost, so without these a hostile one could take hours, or all the memory.
MOST_ITERATIONS = 10_000_000
MOST_SCRYPT_COST = 1 << 21  # N·r·p, which keeps scrypt's memory below 1 GiB.

_SALT_BYTES = _BLOCK_BYTES = 16
_KEY_BYTES = {rfc8018.aes128_CBC_PAD: 16, rfc8018.aes192_CBC_PAD: 24, rfc8018.aes256_CBC_PAD: 32}
_HASHES: dict[Any, hashes.HashAlgorithm] = {
    rfc8018.id_hmacWithSHA1: hashes.SHA1(),
    rfc8018.id_hmacWithSHA224: hashes.SHA224(),
    rfc8018.id_hmacWithSHA256: hashes.SHA256(),
    rfc8018.id_hmacWithSHA384: hashes.SHA384(),
    rfc8018.id_hmacWithSHA512: hashes.SHA512(),
}
_CONVERT = "convert it with `openssl pkey -aes256 -in FILE -out NEW`"
_DAMAGED = "is damaged: the parameters of its encryption make no sense"


def _unsupported(algorithm: Any) -> FormatError:
    oid = asn1.dotted(algorithm["algorithm"])
    return FormatError(f"is encrypted with the algorithm {oid}, which litepqc does not read; {_CONVERT}")


def _parameters(algorithm: Any, schema: Any) -> Any:
    encoded = algorithm["parameters"]
    if not encoded.isValue or (value := asn1.exactly(bytes(encoded), schema)) is None:
        raise FormatError(_DAMAGED)
    return value


def _pbkdf2(parameters: Any, size: int) -> Callable[[bytes], bytes]:
    if (digest := _HASHES.get(parameters["prf"]["algorithm"])) is None:
        raise _unsupported(parameters["prf"])
    if parameters["salt"].getName() != "specified":
        raise _unsupported(parameters["salt"]["otherSource"])
    salt, iterations = bytes(parameters["salt"]["specified"]), int(parameters["iterationCount"])
    if iterations > MOST_ITERATIONS:
        raise FormatError(f"asks for more than {MOST_ITERATIONS:,} iterations of PBKDF2, which is the limit")
    return lambda passphrase: PBKDF2HMAC(digest, size, salt, iterations).derive(passphrase)


def _scrypt(parameters: Any, size: int) -> Callable[[bytes], bytes]:
    n, r, p = (int(parameters[name]) for name in ("costParameter", "blockSize", "parallelizationParameter"))
    if n * r * p > MOST_SCRYPT_COST:
        raise FormatError(f"asks for scrypt with N*r*p above {MOST_SCRYPT_COST:,}, which is the limit")
    if n < 2 or n.bit_count() != 1 or n.bit_length() > 16 * r:  # RFC 7914, section 2.
        raise FormatError(_DAMAGED)
    return lambda passphrase: Scrypt(bytes(parameters["salt"]), size, n, r, p).derive(passphrase)


def _cipher_maker(algorithm: Any) -> Callable[[bytes], Cipher[modes.CBC]]:
    """A function from a passphrase to the cipher. The parameters are checked first, before anyone is prompted."""
    if algorithm["algorithm"] != rfc8018.id_PBES2:
        raise _unsupported(algorithm)
    pbes2 = _parameters(algorithm, rfc8018.PBES2_params())
    kdf, scheme = pbes2["keyDerivationFunc"], pbes2["encryptionScheme"]
    if (size := _KEY_BYTES.get(scheme["algorithm"])) is None:
        raise _unsupported(scheme)
    if len(iv := bytes(_parameters(scheme, univ.OctetString()))) != _BLOCK_BYTES:
        raise FormatError(_DAMAGED)
    if kdf["algorithm"] == rfc8018.id_PBKDF2:
        derive = _pbkdf2(_parameters(kdf, rfc8018.PBKDF2_params()), size)
    elif kdf["algorithm"] == rfc7914.id_scrypt:
        derive = _scrypt(_parameters(kdf, rfc7914.Scrypt_params()), size)
    else:
        raise _unsupported(kdf)
    return lambda passphrase: Cipher(algorithms.AES(derive(passphrase)), modes.CBC(iv))


def read(data: bytes, passphrases: Passphrases) -> Material | None:
    """The key in `data`, or None if that is not encrypted PKCS#8 in DER."""
    if (info := asn1.whole_file(data, rfc5958.EncryptedPrivateKeyInfo())) is None:
        return None
    cipher_for = _cipher_maker(info["encryptionAlgorithm"])
    for passphrase in passphrases():
        decryptor, unpadder = cipher_for(passphrase).decryptor(), PKCS7(8 * _BLOCK_BYTES).unpadder()
        with suppress(ValueError):  # A wrong passphrase nearly always shows as bad padding.
            padded = decryptor.update(bytes(info["encryptedData"])) + decryptor.finalize()
            if key := der.read(unpadder.update(padded) + unpadder.finalize()):
                return key
    raise FormatError("does not open: the passphrase is wrong, or the file is damaged")


def _identify(algorithm: Any, oid: Any, parameters: Any) -> None:
    algorithm["algorithm"], algorithm["parameters"] = oid, encoder.encode(parameters)


def write(key: Material, passphrase: bytes) -> bytes:
    """As `openssl pkey -aes256` writes it, with more iterations."""
    pbkdf2, pbes2, info = rfc8018.PBKDF2_params(), rfc8018.PBES2_params(), rfc5958.EncryptedPrivateKeyInfo()
    pbkdf2["salt"]["specified"], pbkdf2["iterationCount"] = os.urandom(_SALT_BYTES), ITERATIONS
    _identify(pbkdf2["prf"], rfc8018.id_hmacWithSHA256, univ.Null(""))
    _identify(pbes2["keyDerivationFunc"], rfc8018.id_PBKDF2, pbkdf2)
    _identify(pbes2["encryptionScheme"], rfc8018.aes256_CBC_PAD, univ.OctetString(os.urandom(_BLOCK_BYTES)))
    _identify(info["encryptionAlgorithm"], rfc8018.id_PBES2, pbes2)

    encryptor = _cipher_maker(info["encryptionAlgorithm"])(passphrase).encryptor()
    padder = PKCS7(8 * _BLOCK_BYTES).padder()
    padded = padder.update(der.write(key)) + padder.finalize()
    info["encryptedData"] = encryptor.update(padded) + encryptor.finalize()
    return bytes(encoder.encode(info))
