"""Core-only cycles of a design, with every result checked against the model."""

import random
from functools import partial
from pathlib import Path

from litepqc.gateware.config import Config
from litepqc.gateware.isa.commands import COMMANDS
from litepqc.gateware.isa.formats import CodingId, DistributionId
from litepqc.gateware.isa.registers import PORT_WORDS
from litepqc.gateware.units.multipliers import engine
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.host.errors import Failure
from litepqc.host.measure import parts
from litepqc.host.measure.engines.designs import Design
from litepqc.host.measure.engines.measurements import Row, remembered
from litepqc.host.measure.workbench import Workbench
from litepqc.model.formats import lfsr
from litepqc.model.formats.codings import pack, unpack, words
from litepqc.model.formats.distributions import Distribution
from litepqc.model.rings import Poly, Ring
from litepqc.model.schemes.rlwe import RLWE_SETS
from litepqc.toolchain.harness import Harness


def _require(condition: bool, what: str) -> None:
    if not condition:
        raise Failure(f"wrong result: {what}")


def _uniform(ring: Ring, rng: random.Random) -> Poly:
    return [rng.randrange(ring.q) for _ in range(ring.n)]


def multiplier(config: Config, trace: Path | None = None) -> dict[str, int]:
    """A product, with an addend where the multiplier adds for free, and whichever other figures it has."""
    bench, ring, rng = Workbench(config, trace=trace), config.rings[0], random.Random(1)
    features, bound = engine(config).features, engine(config).limit(config) or ring.q // 2
    a, c, a2, c2 = (_uniform(ring, rng) for _ in range(4))
    b = [rng.randint(-bound, bound) % ring.q for _ in range(ring.n)]
    adds = "products" in features
    expected = ring.add(ring.mul(a, b), c) if adds else ring.mul(a, b)
    d, cycles = bench.multiply(a, b, c if adds else None)
    _require(d == expected and not bench.faulted, f"the product on {config.multiplier}")
    figures = {"product": cycles, "computing": bench.sim.get("computed")}
    if "twin_products" in features:  # R-LWE decrypts with one product and encrypts with two.
        bench.load(4, a2)
        bench.load(5, c2)
        slots = {"a": 0, "b": 1, "c": 2, "a2": 4, "c2": 5, "d": 6, "d2": 7}
        figures |= {"decrypt": cycles, "encrypt": bench.run([(Operation.MUL_ADD2, slots)])}
        _require([bench.read(6), bench.read(7)] == [d, ring.add(ring.mul(a2, b), c2)], "the twin products")
    return figures


class _Driver:
    """Plays the CPU to a coprocessor that has the port and the LFSR."""

    def __init__(self, config: Config, trace: Path | None) -> None:
        top, inputs, outputs = parts.whole(config)
        outputs |= {
            name: getattr(top.pqc.status.fields, name) for name in ("busy", "port_ready", "port_valid")
        }
        self._command = [csr.name for csr in top.pqc.get_csrs()].index("command")
        self._ring, self._rng = config.rings[0], random.Random(1)
        self.sim = Harness(top, inputs, outputs, trace=trace)
        self.finish()

    def _wait(self, name: str, value: int = 1) -> None:
        self.sim.until(name, 4 * self._ring.n**2, value)

    def finish(self) -> int:
        """Wait until all commands are done, and return the time."""
        self.sim.tick(2)
        self._wait("busy", 0)
        return self.sim.cycles

    def push(self, name: str, *operands: int, data: bytes = b"") -> None:
        for word in COMMANDS[name].encode(*operands):
            self.sim.set(csr_adr=self._command, csr_dat_w=word, csr_we=1)
            self.sim.tick()
        self.sim.set(csr_we=0)
        for i, word in enumerate(unpack(data, 32)):
            if i % PORT_WORDS == 0:
                self._wait("port_ready")
            self._access(1, word)

    def _access(self, write: int, word: int = 0) -> int:
        self.sim.set(bus_cyc=1, bus_stb=1, bus_we=write, bus_dat_w=word)
        self._wait("bus_ack")
        word = self.sim.get("bus_dat_r")
        self.sim.tick()
        self.sim.set(bus_cyc=0, bus_stb=0)
        return word

    def sample(self, slot: int, distribution: Distribution) -> Poly:
        """Start a sample, and return what the model says it will be."""
        seed = self._rng.randbytes(lfsr.SEED_BYTES)
        self.push("sample", slot, DistributionId[distribution.name], data=seed)
        return lfsr.sample(distribution, seed)

    def load(self, slot: int, a: Poly) -> None:
        self.push("load", slot, CodingId.WORDS, 0, 0, 0, data=words(self._ring).encode(a))

    def store(self, slot: int) -> Poly:
        self.push("store", slot, CodingId.WORDS, 0, 0)
        form, received = words(self._ring), []
        for _ in range(form.size // 4):
            self._wait("port_valid")
            received.append(self._access(0))
        return form.decode(pack(received, 32))


def scheme(config: Config, trace: Path | None = None) -> dict[str, int]:
    """R-LWE on the whole coprocessor, from the first command to idle.

    Sampling is counted, with its seeds. The clock stops only while polynomials are loaded or stored.
    """
    cpu, ring, noise = _Driver(config, trace), config.rings[0], RLWE_SETS[0].noise
    figures = {}

    began = cpu.finish()
    a, r2 = cpu.sample(0, RLWE_SETS[0].uniform), cpu.sample(1, noise)
    cpu.push("mul", 2, 0, 1)
    r1 = cpu.sample(3, noise)
    cpu.push("sub", 3, 3, 2)
    figures["keygen"] = cpu.finish() - began
    p = cpu.store(3)
    _require(p == ring.sub(r1, ring.mul(a, r2)), "key generation")

    m = RLWE_SETS[0].message.decode(random.Random(2).randbytes(ring.n // 8))
    cpu.load(0, m)
    began = cpu.finish()
    e1 = cpu.sample(1, noise)
    cpu.push("mul_add", 0, 3, 1, 0)
    e3 = cpu.sample(2, noise)
    cpu.push("add", 0, 0, 2)
    a, e2 = cpu.sample(3, RLWE_SETS[0].uniform), cpu.sample(2, noise)
    cpu.push("mul_add", 2, 3, 1, 2)
    figures["encrypt"] = cpu.finish() - began
    c1, c2 = cpu.store(2), cpu.store(0)
    _require(
        [c1, c2] == [ring.add(ring.mul(a, e1), e2), ring.add(ring.mul(p, e1), ring.add(e3, m))], "encryption"
    )

    cpu.load(1, r2)
    began = cpu.finish()
    cpu.push("mul_add", 0, 2, 1, 0)
    figures["decrypt"] = cpu.finish() - began
    _require(cpu.store(0) == ring.add(ring.mul(c1, r2), c2), "decryption")
    return figures


def measure(design: Design, trace: Path | None = None) -> Row:
    """Cycles by operation."""
    simulate = partial(scheme if design.whole else multiplier, design.config)
    if trace:
        return simulate(trace)
    return remembered(f"the cycles of {design.name}", design.config, simulate)
