"""The console's operations as typed calls, alike on the simulator and on a board; see docs/python.md."""

import hashlib
import math
import operator
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from types import MappingProxyType
from typing import Literal, SupportsIndex

from litepqc.host.device import transports
from litepqc.host.device.client import Client, DeviceError, LinkError, Reply
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import MAX_CONTEXT_BYTES, MU_BYTES, SignatureSet
from litepqc.model.sets import find_signature
from litepqc.soc import profiles
from litepqc.toolchain.errors import LitepqcError

__all__ = ["Device", "DeviceError", "attach", "connect"]

Bytes = bytes | bytearray | memoryview
Path = Literal["hw", "cpu"] | None
Warn = Callable[[str], None]

_REMEMBERED = ("pk", "sk", "ct")
_LONGEST_MESSAGE = 2048
"""What the console's `sign` and `verify` take whole."""


def _view(name: str, value: Bytes) -> memoryview:
    """The console would read a string as hex, and take None for the key that it remembers."""
    try:
        return memoryview(value)
    except TypeError:
        raise TypeError(f"{name} must be bytes, not {type(value).__name__}") from None


def _bytes(name: str, value: Bytes) -> bytes:
    return _view(name, value).tobytes()


def _optional(name: str, value: Bytes | None) -> bytes | None:
    return None if value is None else _bytes(name, value)


def _word(name: str, value: str) -> str:
    """A space or a line break in a name would begin another argument or request."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    if not re.fullmatch(r"[\w.:-]+", value, re.ASCII):
        raise DeviceError("unsupported", f"there is no {name} {value!r}")
    return value


def _words(ring: Ring, name: str, coefficients: Sequence[SupportsIndex]) -> bytes:
    residues = [operator.index(x) for x in coefficients]
    if len(residues) != ring.n:
        raise DeviceError("length", f"{name} must have {ring.n} coefficients, not {len(residues)}")
    if not all(0 <= x < ring.q for x in residues):
        raise DeviceError("range", f"{name} has a coefficient outside 0 to {ring.q - 1}")
    return b"".join(x.to_bytes(ring.word_bytes, "little") for x in residues)


def _message(s: SignatureSet, tr: bytes, msg: Bytes, context: Bytes) -> dict[str, bytes]:
    """The arguments for a message: itself if it fits a request, and else its hash."""
    message, ctx = _view("msg", msg), _bytes("context", context)
    if len(ctx) > MAX_CONTEXT_BYTES:
        raise DeviceError("length", f"context may be at most {MAX_CONTEXT_BYTES} bytes, not {len(ctx)}")
    if message.nbytes <= _LONGEST_MESSAGE:
        return {"msg": message.tobytes(), "ctx": ctx}
    sponge = hashlib.shake_256(s.mu_prefix(tr, ctx))
    sponge.update(message if message.c_contiguous else message.tobytes())
    return {"mu": sponge.digest(MU_BYTES)}


@contextmanager
def _simulator_errors() -> Iterator[None]:
    """A simulator that cannot be built, or has stopped, is as a board that is not there."""
    try:
        yield
    except LitepqcError as error:
        raise LinkError(str(error)) from None


class Device:
    """A SoC that runs the console. `connect` makes one; the constructor is private to LitePQC.

    Keys, ciphertexts and signatures are raw bytes.

    info:    The values of the console's `info`.
    cycles:  What the last operation that succeeded took, or 0 before the first.
    """

    def __init__(self, client: Client, warn: Warn) -> None:
        self._client: Client | None = client
        self._warn, self._turn = warn, threading.Lock()
        self._remembered: dict[str, object] = {}
        with _simulator_errors():
            self.info: Mapping[str, str] = MappingProxyType(client.request("info").values)
        self.cycles: int = 0

    def _run(self, command: str, path: Path, **arguments: bytes | str | int | None) -> Reply:
        if path not in ("hw", "cpu", None):
            raise DeviceError("syntax", f"path is hw or cpu, not {path!r}")
        # The console would say so too, but only after all of it had crossed the line.
        digits = 2 * sum(len(value) for value in arguments.values() if isinstance(value, bytes))
        if digits > (longest := int(self.info.get("max_line", digits))):
            raise DeviceError("too-long", f"a request may have at most {longest} characters, two to a byte")
        with self._turn, _simulator_errors():
            if self._client is None:
                raise LinkError("the device is closed; use it inside the `with` block")
            reply = self._request(self._client, command, {"path": path, **arguments})
            self.cycles = reply.cycles
        if "warning" in reply.values:
            self._warn(reply.values["warning"])
        return reply

    def _request(self, client: Client, command: str, arguments: dict[str, bytes | str | int | None]) -> Reply:
        """Leave out what the console still remembers, since a key takes longer to send than to use."""
        if "set" not in arguments:
            return client.request(command, **arguments)
        # Until this has succeeded nothing is sure, so after a failure or a reset all is sent again.
        known, self._remembered = self._remembered, {}
        if known.get("set") != arguments["set"]:
            known = {"set": arguments["set"]}
        given = {name: arguments[name] for name in _REMEMBERED if name in arguments}
        omitted = {name: None for name, value in given.items() if known.get(name) == value}
        reply = client.request(command, **arguments | omitted)
        self._remembered = known | given | {name: reply[name] for name in _REMEMBERED if name in reply.values}
        return reply

    def _close(self) -> None:
        self._client, self._remembered = None, {}

    def keygen(self, set: str, *, seed: Bytes | None = None, path: Path = None) -> tuple[bytes, bytes]:
        """The public and the private key."""
        reply = self._run("keygen", path, set=_word("set", set), seed=_optional("seed", seed))
        return reply["pk"], reply["sk"]

    def encaps(
        self, set: str, pk: Bytes, *, coins: Bytes | None = None, path: Path = None
    ) -> tuple[bytes, bytes]:
        """A ciphertext and its shared secret."""
        reply = self._run(
            "encaps", path, set=_word("set", set), pk=_bytes("pk", pk), coins=_optional("coins", coins)
        )
        return reply["ct"], reply["ss"]

    def decaps(self, set: str, sk: Bytes, ct: Bytes, *, path: Path = None) -> bytes:
        """The shared secret. As the standard has it, a modified ciphertext gives an unrelated one."""
        return self._run("decaps", path, set=_word("set", set), sk=_bytes("sk", sk), ct=_bytes("ct", ct))[
            "ss"
        ]

    def encrypt(
        self, set: str, pk: Bytes, msg: Bytes, *, coins: Bytes | None = None, path: Path = None
    ) -> bytes:
        """The R-LWE ciphertext of one whole block."""
        given = {"pk": _bytes("pk", pk), "msg": _bytes("msg", msg), "coins": _optional("coins", coins)}
        return self._run("encrypt", path, set=_word("set", set), **given)["ct"]

    def decrypt(self, set: str, sk: Bytes, ct: Bytes, *, path: Path = None) -> bytes:
        """The block in an R-LWE ciphertext."""
        given = {"sk": _bytes("sk", sk), "ct": _bytes("ct", ct)}
        return self._run("decrypt", path, set=_word("set", set), **given)["msg"]

    def _signature_set(self, name: str) -> SignatureSet:
        try:
            s = find_signature(_word("set", name))
        except ValueError as error:
            raise DeviceError("unsupported", str(error)) from None
        if s.name not in self.info.get("signature_sets", "").split(","):
            raise DeviceError("unsupported", f"this build has no {s.name}; the profile nist has it")
        return s

    def sign(
        self,
        set: str,
        sk: Bytes,
        msg: Bytes,
        context: Bytes = b"",
        *,
        coins: Bytes | None = None,
        path: Path = None,
    ) -> bytes:
        """The signature of a message of any length. It is hedged, unless `coins` are 32 zeros."""
        s, key = self._signature_set(set), _bytes("sk", sk)
        message = _message(s, s.stored_tr(key), msg, context)
        return self._run("sign", path, set=set, sk=key, coins=_optional("coins", coins), **message)["sig"]

    def verify(
        self, set: str, pk: Bytes, msg: Bytes, sig: Bytes, context: Bytes = b"", *, path: Path = None
    ) -> None:
        """Raise DeviceError, with the code `signature`, unless the signature is right."""
        s, key = self._signature_set(set), _bytes("pk", pk)
        self._run(
            "verify", path, set=set, pk=key, sig=_bytes("sig", sig), **_message(s, s.tr(key), msg, context)
        )

    def sign_mu(
        self, set: str, sk: Bytes, mu: Bytes, *, coins: Bytes | None = None, path: Path = None
    ) -> bytes:
        """As `sign`, given FIPS 204's hash of the public key, the context and the message."""
        self._signature_set(set)
        given = {"sk": _bytes("sk", sk), "mu": _bytes("mu", mu), "coins": _optional("coins", coins)}
        return self._run("sign", path, set=set, **given)["sig"]

    def verify_mu(self, set: str, pk: Bytes, mu: Bytes, sig: Bytes, *, path: Path = None) -> None:
        """As `verify`, given that hash."""
        self._signature_set(set)
        self._run("verify", path, set=set, pk=_bytes("pk", pk), mu=_bytes("mu", mu), sig=_bytes("sig", sig))

    def hash(self, alg: str, data: Bytes, length: int | None = None, *, path: Path = None) -> bytes:
        """The digest by sha3-256, sha3-512, shake128 or shake256. `length` is for the last two."""
        size = None if length is None else operator.index(length)
        return self._run("hash", path, alg=_word("alg", alg), data=_bytes("data", data), len=size)["digest"]

    def polymul(
        self,
        n: int,
        q: int,
        a: Sequence[SupportsIndex],
        b: Sequence[SupportsIndex],
        c: Sequence[SupportsIndex] | None = None,
        *,
        path: Path = None,
    ) -> list[int]:
        """a·b + c in Z_q[x]/(x^n + 1). Each is n residues from 0 to q - 1, the lowest degree first."""
        try:
            ring = Ring(operator.index(n), operator.index(q))
        except ValueError as error:
            raise DeviceError("unsupported", str(error)) from None
        operands = {"a": a, "b": b} if c is None else {"a": a, "b": b, "c": c}
        words = {name: _words(ring, name, operand) for name, operand in operands.items()}
        d, size = self._run("polymul", path, n=ring.n, q=ring.q, **words)["d"], ring.word_bytes
        return [int.from_bytes(d[i : i + size], "little") for i in range(0, len(d), size)]


def _wipe(client: Client, interrupted: bool, warn: Warn) -> None:
    try:
        if interrupted:  # A request or its reply may be under way.
            client.synchronise()
        client.request("wipe")
    except DeviceError as error:
        warn(f"the board may still hold the key, so reset it: {error}")


@contextmanager
def attach(client: Client, warn: Warn, on_board: bool) -> Iterator[Device]:
    """The device behind `client`, for as long as the block lasts. Private to LitePQC.

    A board outlives the block, so it is wiped however that ends.
    """
    device = Device(client, warn)
    try:
        yield device
    finally:
        device._close()
        if on_board:
            _wipe(client, sys.exception() is not None, warn)


def _python_warning(text: str) -> None:
    warnings.warn(text, RuntimeWarning, stacklevel=4)  # The line that called the device.


@contextmanager
def connect(
    profile: str | None = None,
    *,
    port: str | os.PathLike[str] | None = None,
    baud: int = transports.BAUD,
    timeout: float | None = None,
    **overrides: object,
) -> Iterator[Device]:
    """A device for a `with` block: the simulator, which is built on first use, or the board on `port`.

    profile, overrides:  The simulator's coprocessor, as for `litepqc.soc.profiles.named`.
    timeout:             How many seconds of silence to bear: by default 600, or 20 from a board.

    Raises ValueError for settings that make no sense, and DeviceError if the device cannot be reached.
    """
    if timeout is not None and not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    if port is None:
        name = "default" if profile is None else profile
        transport = transports.simulator(profiles.named(name, **overrides), timeout)
    elif given := [*["profile"] * (profile is not None), *overrides]:
        raise ValueError(f"{given[0]} is for the simulator; a board runs what was loaded into it")
    elif not baud > 0:
        raise ValueError(f"baud must be positive, not {baud!r}")
    else:
        transport = transports.board(os.fspath(port), baud, timeout)
    with ExitStack() as stack:
        with _simulator_errors():
            client = stack.enter_context(transport)
        yield stack.enter_context(attach(client, _python_warning, on_board=port is not None))
