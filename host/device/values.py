"""Python's values as the arguments of a request."""

import hashlib
import operator
import re
from collections.abc import Sequence
from typing import SupportsIndex

from litepqc.host.device.client import DeviceError
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import MAX_CONTEXT_BYTES, MU_BYTES, SignatureSet

Bytes = bytes | bytearray | memoryview

_LONGEST_MESSAGE = 2048
"""What the console's `sign` and `verify` take whole."""


def _view(name: str, value: Bytes) -> memoryview:
    """The console would read a string as hex, and take None for the key that it remembers."""
    try:
        return memoryview(value)
    except TypeError:
        raise TypeError(f"{name} must be bytes, not {type(value).__name__}") from None


def raw(name: str, value: Bytes) -> bytes:
    return _view(name, value).tobytes()


def optional(name: str, value: Bytes | None) -> bytes | None:
    return None if value is None else raw(name, value)


def word(name: str, value: str) -> str:
    """A space or a line break in a name would begin another argument or request."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    if not re.fullmatch(r"[\w.:-]+", value, re.ASCII):
        raise DeviceError("unsupported", f"there is no {name} {value!r}")
    return value


def polynomial(ring: Ring, name: str, coefficients: Sequence[SupportsIndex]) -> bytes:
    residues = [operator.index(x) for x in coefficients]
    if len(residues) != ring.n:
        raise DeviceError("length", f"{name} must have {ring.n} coefficients, not {len(residues)}")
    if not all(0 <= x < ring.q for x in residues):
        raise DeviceError("range", f"{name} has a coefficient outside 0 to {ring.q - 1}")
    return b"".join(x.to_bytes(ring.word_bytes, "little") for x in residues)


def message(s: SignatureSet, tr: bytes, msg: Bytes, context: Bytes) -> dict[str, bytes]:
    """The arguments for a message: itself if it fits a request, and else its hash."""
    view, ctx = _view("msg", msg), raw("context", context)
    if len(ctx) > MAX_CONTEXT_BYTES:
        raise DeviceError("length", f"context may be at most {MAX_CONTEXT_BYTES} bytes, not {len(ctx)}")
    if view.nbytes <= _LONGEST_MESSAGE:
        return {"msg": view.tobytes(), "ctx": ctx}
    sponge = hashlib.shake_256(s.mu_prefix(tr, ctx))
    sponge.update(view if view.c_contiguous else view.tobytes())
    return {"mu": sponge.digest(MU_BYTES)}
