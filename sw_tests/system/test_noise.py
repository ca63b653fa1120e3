"""A sample of host/test_noise.py on the simulated SoC, with the real firmware and UART driver."""

import hashlib
import random

import pytest

from litepqc.host.device.client import Client, LinkError
from litepqc.host.device.frames import Frame
from sw_tests.support.native import noise
from sw_tests.system.support import TIMEOUT

DATA = bytes(range(8))
REQUEST = b"hash alg=sha3-256 data=" + DATA.hex().encode()
DIGEST = b"digest=" + hashlib.sha3_256(DATA).hexdigest().encode()


class Noisy:
    """A link that can damage one byte of what next goes "to" or comes "from" the console."""

    def __init__(self, link):
        self._link, self._direction = link, None

    def damage(self, direction, position, change):
        self._direction, self._position, self._change = direction, position, change

    def _carry(self, direction, data):
        if direction != self._direction:
            return data
        i, self._position = self._position, self._position - len(data)
        if i >= len(data):
            return data
        self._direction = None
        return data[:i] + self._change(data[i : i + 1]) + data[i + 1 :]

    def write(self, data):
        self._link.write(self._carry("to", data))

    def read(self, timeout):
        data = self._link.read(timeout)
        return data and (self._carry("from", data) or self.read(timeout))


@pytest.mark.parametrize("direction", ["to", "from"])
def test_damage_gives_an_error_and_the_next_request_works(soc, direction):
    shared, rng = soc("default"), random.Random(1)
    link = Noisy(shared.link)
    console = Client(link, TIMEOUT)
    # Neither span has the last newline, without which the client would rightly wait for its whole time-out.
    span = len(Frame(0, REQUEST).encode()) - 1 if direction == "to" else len(DIGEST)
    try:
        for change in (noise.flip(rng.randrange(8)), noise.drop, noise.repeat, lambda _: b"\x03"):
            link.damage(direction, rng.randrange(1, span), change)
            with pytest.raises(LinkError, match="damaged"):
                console.send(REQUEST)
            assert console.send(REQUEST)[0] == DIGEST.decode()
    finally:
        shared.synchronise()
