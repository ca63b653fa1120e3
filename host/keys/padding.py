"""A message in an R-LWE block: one byte of length, the message, then zeros."""

from litepqc.host.errors import Failure


def pad(message: bytes, size: int) -> bytes:
    return (bytes([len(message)]) + message).ljust(size, b"\0")


def unpad(block: bytes) -> bytes:
    message = block[1 : 1 + block[0]]
    if pad(message, len(block)) != block:
        raise Failure("decryption failed: the ciphertext or key is damaged, or a paper set decrypted wrongly")
    return message
