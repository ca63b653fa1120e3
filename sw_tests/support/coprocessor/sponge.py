"""A sponge whose state can be taken out and put back, which hashlib's cannot."""

import struct

from litepqc.gateware.isa.commands import STATE_BYTES
from litepqc.model import hashes

_MASK = (1 << 64) - 1


def _rotate(lane, bits):
    return (lane << bits | lane >> 64 - bits) & _MASK


def permute(state):
    a = list(struct.unpack("<25Q", state))
    for constant in hashes.round_constants():
        parity = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
        b = {}
        for i, bits in enumerate(hashes.rotations()):
            x, y = i % 5, i // 5
            b[y, (2 * x + 3 * y) % 5] = _rotate(a[i] ^ parity[x - 1] ^ _rotate(parity[(x + 1) % 5], 1), bits)
        a = [b[x, y] ^ (~b[(x + 1) % 5, y] & b[(x + 2) % 5, y]) for y in range(5) for x in range(5)]
        a[0] ^= constant
    return struct.pack("<25Q", *a)


def absorb(function, state, blocks):
    """The state just after the last of these whole blocks is added. `state` is one such, or None at the start."""
    for at in range(0, len(blocks), function.rate):
        state = bytes(STATE_BYTES) if state is None else permute(state)
        block = blocks[at : at + function.rate].ljust(STATE_BYTES, b"\0")
        state = bytes(x ^ y for x, y in zip(state, block, strict=True))
    return state


def stream(function, state, data):
    """As `Hash.stream`, going on from `state`."""
    padded = bytearray(data + bytes([function.padding]) + bytes(-(len(data) + 1) % function.rate))
    padded[-1] |= 0x80
    state, ready = absorb(function, state, bytes(padded)), b""

    def read(size):
        nonlocal state, ready
        while len(ready) < size:
            state = permute(state)
            ready += state[: function.rate]
        result, ready = ready[:size], ready[size:]
        return result

    return read
