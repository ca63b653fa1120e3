"""The store on the simulated SoC, with the real driver, guard and coprocessor.

Filling a store is slow there. So the host's build prepares the flash, under the key that the SoC reports.
"""

import re
import shutil
import struct
import subprocess
import sys
from contextlib import contextmanager

import pytest

from litepqc.soc import profiles
from litepqc.soc.sim import Simulator, flash_file
from litepqc.toolchain.errors import SimulatorError
from sw_tests.store import test_power_cuts as scenes
from sw_tests.store.reader import Reader
from sw_tests.store.support import HERE, MOST, START, Device, Error, value
from sw_tests.support.firmware.machines import Serial

pytestmark = pytest.mark.full


class Store:
    """`cycles`, `stack_bytes` and `stack_sum` are those of the last call."""

    def __init__(self, simulator):
        self.line = Serial(simulator)

    def _call(self, operation, name=b"", data=b""):
        self.line.write(struct.pack("<c35sI", operation, name, len(data)) + data)
        error, self.cycles, self.stack_bytes, self.stack_sum, length = struct.unpack(
            "<i4I", self.line.read(20)
        )
        return Error(error) if error else self.line.read(length)

    def key(self):
        return self._call(b"k")

    def get(self, name):
        return self._call(b"g", name)

    def put(self, name, data):
        return self._call(b"p", name, data) or 0

    def delete(self, name):
        return self._call(b"d", name) or 0

    def delete_from_deep_down(self, name):
        return self._call(b"D", name)


class Board:
    """A simulated device that has had its first boot, and the file of its flash."""

    def __init__(self, folder):
        self.file, self.firmware = folder / "flash", shutil.copytree(HERE / "firmware", folder / "firmware")
        with self.on() as store:
            self.key = store.key()

    @contextmanager
    def on(self, **options):
        with Simulator(
            profiles.named("nist"), folder=self.firmware, storage=self.file, **options
        ) as simulator:
            yield Store(simulator)

    def twin(self):
        """The store's C on the host, with this device's key and a blank flash."""
        device = Device()
        device.boot(self.key)
        return device

    def cells(self):
        return self.file.read_bytes()[flash_file.HEADER_BYTES + START :][: 8 << 16]

    def load(self, cells):
        with self.file.open("r+b") as file:
            file.seek(flash_file.HEADER_BYTES + START)
            file.write(cells)


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return Board(tmp_path_factory.mktemp("board"))


def test_the_manuals_example_counts_its_boots(tmp_path):
    manual = (HERE.parents[1] / "docs/storage.md").read_text()
    source, script = (re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("c", "sh"))
    (tmp_path / "counter").mkdir()
    (tmp_path / "counter/main.c").write_text(source)

    def run(line):
        command = [sys.executable, "-m", "litepqc.host", *line.split()[1:]]
        return subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True, timeout=1500)

    assert [run(line).stdout for line in script.splitlines()] == ["Boot number 1\n", "Boot number 2\n"]
    without = run("litepqc run counter --profile nist")
    assert without.returncode == 1 and "needs a SoC with storage" in without.stderr


def test_the_soc_writes_the_same_bytes_as_the_host(board):
    twin = board.twin()
    board.load(twin.cells)
    with board.on() as store:
        for one in (store, twin):
            assert [one.put(b"a", value(0, 300)), one.put(b"b", b""), one.put(b"a", b"new")] == [0, 0, 0]
            assert (one.delete(b"b"), one.get(b"b"), one.get(b"a")) == (0, Error.MISSING, b"new")
    assert board.cells() == bytes(twin.cells)
    assert Reader(board.cells(), board.key).values() == {b"a": b"new"}


@pytest.mark.parametrize(
    ("make", "cuts"),
    [
        (scenes.first_use, [2]),
        (scenes.replacement, [3, -5, -4, -2]),
        (scenes.deletion, [4]),
        (scenes.replacement_in_a_compaction, [4, -4]),
    ],
    ids=lambda x: getattr(x, "__name__", ""),
)
def test_power_cuts(board, make, cuts):
    """A negative cut counts from the last flash operation of the change."""
    twin = board.twin()
    scene = make(twin)
    start, operations = bytes(twin.cells), twin.flash.chip.operations
    scene.act(twin)
    for cut in cuts:
        nth = cut % (twin.flash.chip.operations - operations + 1)
        board.load(start)
        with pytest.raises(SimulatorError, match="the power was cut"), board.on(cut=(nth, nth)) as store:
            scene.act(store)
        with board.on() as store:
            found = store.get(b"a")
        records = Reader(board.cells(), board.key).values() if make is not scenes.first_use else {}
        assert records in (scene.before, scene.after)
        assert found == records.get(b"a", Error.MISSING)


def test_a_call_with_too_little_stack_is_refused(board):
    twin = board.twin()
    twin.fill({b"a": b"kept"})
    board.load(twin.cells)
    with board.on() as store:
        assert (store.delete_from_deep_down(b"a"), store.get(b"a")) == (Error.STACK, b"kept")


def test_neither_the_time_nor_the_stack_shows_a_value(board):
    twin = board.twin()
    twin.fill({b"first": b""})
    seen = []
    for data in (bytes(200), value(0, 200)):
        board.load(twin.cells)
        with board.on() as store:
            assert store.put(b"a", data) == 0
            seen.append([store.cycles, store.stack_sum])
            assert store.get(b"a") == data
            seen[-1] += [store.cycles, store.stack_sum]
    assert seen[0] == seen[1]


def test_the_manuals_times_and_stack(board):
    """The flash takes as long as the Arty's may, and the log has every slot but four in use."""
    twin = board.twin()
    records = twin.fill({b"%d" % n: value(n, 240) for n in range(128)})
    for _ in range(380):
        twin.fill({b"counter": b""})
    board.load(twin.cells)
    milliseconds = {}
    with board.on(timed_flash=True) as store:
        for name, call, result in [
            ("first", lambda: store.get(b"none"), Error.MISSING),
            ("get", lambda: store.get(b"127"), records[b"127"]),
            ("put", lambda: store.put(b"127", bytes(240)), 0),
            ("long put", lambda: store.put(b"long", bytes(MOST)), 0),
            ("long get", lambda: store.get(b"long"), bytes(MOST)),
        ]:
            assert call() == result and store.stack_bytes <= 2048
            milliseconds[name] = store.cycles / 100_000
    print(milliseconds)
    limits = {"first": 110, "get": 1, "put": 10, "long put": 60, "long get": 6}
    assert all(milliseconds[name] <= limit for name, limit in limits.items()), milliseconds
