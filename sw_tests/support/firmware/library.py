"""The C library as Python calls it, through the rig in rig/."""

import struct
from dataclasses import dataclass
from enum import IntEnum

from litepqc.model.formats import codings

AUTO, HW, CPU = 0, 1, 2
GUARD = b"\xa5" * 4


class Error(IntEnum):
    UNSUPPORTED = -1
    LENGTH = -2
    KEY = -3
    CIPHERTEXT = -4
    RANGE = -5
    ENTROPY = -6
    HARDWARE = -7
    BUSY = -8
    USAGE = -9
    SIGNATURE = -10


class RefusedError(Exception):
    """A call returned an error, and zeroed its outputs."""

    def __init__(self, error):
        super().__init__(Error(error).name)


@dataclass
class In:
    """An input whose first `head` and last `tail` bytes are secret. If `echo`, it also comes back."""

    data: bytes
    head: int = 0
    tail: int = 0
    echo: bool = False


@dataclass
class Out:
    size: int


def secret(data):
    return In(data, head=len(data))


@dataclass
class Outcome:
    result: int
    cycles: int
    stack: int
    outputs: list


class Library:
    """`link` has write(bytes) and read(count). Buffers start `offset` bytes past an aligned address."""

    def __init__(self, link, path=AUTO, offset=0):
        self.link, self.path, self.offset = link, path, offset
        self.last = None

    def on(self, path, offset=0):
        return Library(self.link, path, offset)

    def raw(self, name, *arguments):
        request, sizes = name.encode() + b"\0", []
        for argument in arguments:
            offset = self.offset
            if isinstance(argument, bytes):
                argument = In(argument)
            elif hasattr(argument, "q"):
                argument, offset = In(struct.pack("<QQ", argument.n, argument.q)), 0
            if isinstance(argument, In):
                size, kind = len(argument.data), 3 if argument.echo else 1
                request += struct.pack("<BIBII", kind, size, offset, argument.head, argument.tail)
                request += argument.data
                sizes += [size] * argument.echo
            elif isinstance(argument, Out):
                request += struct.pack("<BIB", 2, argument.size, offset)
                sizes.append(argument.size)
            else:
                request += struct.pack("<BI", 0, (argument or 0) % 2**32)
        self.link.write(request + b"\4")
        self.last = Outcome(*struct.unpack("<iII", self.link.read(12)), [])
        for size in sizes:
            self.last.outputs.append(self.link.read(size))
            assert self.link.read(len(GUARD)) == GUARD, f"{name} wrote past its output"
        return self.last

    def value(self, name, *arguments):
        return self.raw(name, *arguments).result

    def call(self, name, *arguments):
        """The outputs, or the only one. Raises RefusedError."""
        outcome = self.raw(name, *arguments)
        if outcome.result:
            assert not any(map(any, outcome.outputs)), f"{name} failed with {outcome.result}, and left output"
            raise RefusedError(outcome.result)
        return outcome.outputs[0] if len(outcome.outputs) == 1 else tuple(outcome.outputs)

    def _randomised(self, name, s, randomness, *arguments):
        if randomness is None:
            return self.call(name, s.id, self.path, *arguments)
        return self.call(f"{name}_derand", s.id, self.path, *arguments, secret(randomness))

    def keygen(self, s, seed=None):
        name = "pqc_rlwe_keygen" if not s.is_kem else "pqc_kem_keygen"
        return self._randomised(name, s, seed, Out(s.pk_bytes), Out(s.sk_bytes))

    def encrypt(self, s, pk, msg, coins=None):
        return self._randomised("pqc_rlwe_encrypt", s, coins, Out(s.ct_bytes), pk, secret(msg))

    def decrypt(self, s, sk, ct):
        return self.call("pqc_rlwe_decrypt", s.id, self.path, Out(s.msg_bytes), secret(sk), ct)

    def encaps(self, s, pk, coins=None):
        return self._randomised("pqc_kem_encaps", s, coins, Out(s.ct_bytes), Out(32), pk)

    def decaps(self, s, sk, ct):
        key = In(sk, head=s.sk_bytes - s.pk_bytes - 64, tail=32)
        return self.call("pqc_kem_decaps", s.id, self.path, Out(32), key, ct)

    def check_sk(self, s, sk):
        self.call("pqc_mlkem_check_sk", s.id, self.path, sk)

    def sign_keygen(self, s, seed=None):
        return self._randomised("pqc_sign_keygen", s, seed, Out(s.pk_bytes), Out(s.sk_bytes))

    def sign(self, s, sk, msg=None, ctx=b"", coins=None, mu=None):
        """Signs `mu` if there is one. All of the key but rho counts as secret."""
        name, what = ("pqc_sign_mu", [mu]) if mu else ("pqc_sign", [msg, len(msg), ctx, len(ctx)])
        return self._randomised(name, s, coins, Out(s.sig_bytes), In(sk, tail=len(sk) - 32), *what)

    def verifies(self, s, pk, sig, msg=None, ctx=b"", mu=None):
        name, what = ("pqc_verify_mu", [mu]) if mu else ("pqc_verify", [msg, len(msg), ctx, len(ctx)])
        result = self.value(name, s.id, self.path, sig, pk, *what)
        if result not in (0, Error.SIGNATURE):
            raise RefusedError(result)
        return not result

    def hash(self, function, data, size):
        return self.call("pqc_hash", function, self.path, Out(size), size, secret(data), len(data))

    def random(self, size):
        return self.call("pqc_random", Out(size), size)

    def polymul(self, ring, a, b, c=None):
        words = codings.words(ring)
        operands = [secret(words.encode(x)) if x else None for x in (a, b, c)]
        return words.decode(self.call("pqc_polymul", ring, self.path, Out(words.size), *operands))

    def text(self, name, *arguments):
        return self.call(name, Out(200), *arguments).partition(b"\0")[0].decode()

    def cause(self):
        return self.text("hardware_cause")
