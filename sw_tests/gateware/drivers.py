"""One unit alone, with Python playing its neighbours and stalling them at random."""

from litepqc.gateware.storage.ports import READ_LATENCY
from litepqc.model.formats.codings import pack, unpack
from litepqc.toolchain.harness import Harness

LIMIT = 100_000


def signals(prefix, owner, *names):
    return {f"{prefix}_{name}": getattr(owner, name) for name in names}


def operands(ring, rng):
    """Extreme polynomials, and a random one."""
    q, n = ring.q, ring.n
    edges = [0, 1, q // 4, q // 4 + 1, q // 2, q // 2 + 1, 3 * q // 4, 3 * q // 4 + 1, q - 2, q - 1]
    return [[0] * n, [q - 1] * n, rng.choices(edges, k=n), [rng.randrange(q) for _ in range(n)]]


class Slots:
    """The slot memory behind a read port, a write port or both."""

    def __init__(self, geometry, read=None, write=None):
        self.geometry, self.rows, self._flight = geometry, {}, [0] * READ_LATENCY
        self._reads, self._writes = read is not None, write is not None
        self.inputs, self.outputs = {}, {}
        if read:
            self.inputs |= signals("read", read, "ready", "data")
            self.outputs |= signals("read", read, "valid", "slot", "row")
        if write:
            self.inputs |= signals("write", write, "ready")
            self.outputs |= signals("write", write, "valid", "slot", "row", "data")

    def put(self, slot, poly):
        size, width = self.geometry.row, self.geometry.width
        for i in range(0, len(poly), size):
            self.rows[slot, i // size] = sum(x << (k * width) for k, x in enumerate(poly[i : i + size]))

    def take(self, slot):
        """Remove and return all that the slot holds."""
        size, width = self.geometry.row, self.geometry.width
        rows = [self.rows.pop(key) for key in sorted(self.rows) if key[0] == slot]
        return [row >> (k * width) & ((1 << width) - 1) for row in rows for k in range(size)]

    def drive(self, sim, willing):
        if self._reads:
            sim.set(read_ready=willing(), read_data=self._flight.pop(0))
        if self._writes:
            sim.set(write_ready=willing())

    def observe(self, sim):
        if self._reads:
            granted = sim.get("read_valid") and sim.get("read_ready")
            self._flight.append(self.rows[sim.get("read_slot"), sim.get("read_row")] if granted else 1)
        if self._writes and sim.get("write_valid") and sim.get("write_ready"):
            self.rows[sim.get("write_slot"), sim.get("write_row")] = sim.get("write_data")


class Feeder:
    """Gives `data` to a Receiver, or to a stream. After it, it offers zeros, which should not be taken."""

    def __init__(self, endpoint):
        self._receiver, self._bits = hasattr(endpoint, "ragged"), len(endpoint.data)
        self.inputs = signals("in", endpoint, "valid", "data", *["last", "ragged"] * self._receiver)
        self.outputs = signals("in", endpoint, "ready")
        self.load(b"")

    def load(self, data):
        self._words, self._ragged = (
            unpack(data + bytes(-len(data) % (self._bits // 8)), self._bits),
            len(data) % 4,
        )
        if self._ragged:
            self._words[-1] |= (0xFFFFFFFF << 8 * self._ragged) & 0xFFFFFFFF
        self.taken = 0

    def drive(self, sim, willing):
        sim.set(in_data=self._words[self.taken] if self.taken < len(self._words) else 0, in_valid=willing())
        if self._receiver:
            last = self.taken == len(self._words) - 1
            sim.set(
                in_valid=sim.get("in_valid") & sim.get("in_ready"),
                in_last=last,
                in_ragged=self._ragged * last,
            )

    def observe(self, sim):
        self.taken += sim.get("in_valid") & sim.get("in_ready")


class Collector:
    """Takes a Sender's words."""

    def __init__(self, sender):
        self.inputs, self.outputs = (
            signals("out", sender, "ready"),
            signals("out", sender, "valid", "data", "last"),
        )
        self._words = []

    def take(self):
        words, self._words = self._words, []
        assert [last for _, last in words] == [0] * (len(words) - 1) + [1]
        return pack([word for word, _ in words], 32)

    def drive(self, sim, willing):
        sim.set(out_ready=willing())

    def observe(self, sim):
        if sim.get("out_valid") and sim.get("out_ready"):
            self._words.append((sim.get("out_data"), sim.get("out_last")))


class UnitBench:
    def __init__(self, unit, neighbours, inputs=None, watch=None):
        self._fields = [name for name, _ in unit.job.description.payload_layout]
        self._neighbours, self._watch = neighbours, watch or {}
        inputs = signals("job", unit.job, "valid", *self._fields) | (inputs or {})
        outputs = {"done": unit.done} | self._watch
        for neighbour in neighbours:
            inputs, outputs = inputs | neighbour.inputs, outputs | neighbour.outputs
        self.sim = Harness(unit, inputs, outputs)

    def run(self, rng, stalls, **job):
        """Run one job, in which each neighbour stalls with probability `stalls`. Returns its cycles."""
        sim = self.sim
        self.seen = dict.fromkeys(self._watch, 0)
        self._cycle(lambda: 0)
        sim.set(job_valid=1, **{f"job_{name}": int(job.get(name, 0)) for name in self._fields})
        for cycle in range(LIMIT):
            done = self._cycle(lambda: int(rng.random() >= stalls))
            sim.set(job_valid=0)
            if done:
                return cycle
        raise AssertionError(f"the job did not end: {job}")

    def _cycle(self, willing):
        sim = self.sim
        for neighbour in self._neighbours:
            neighbour.drive(sim, willing)
        for neighbour in self._neighbours:
            neighbour.observe(sim)
        for name in self._watch:
            self.seen[name] |= sim.get(name)
        done = sim.get("done")
        sim.tick()
        return done
