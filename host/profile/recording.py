"""Recording one operation on a simulated SoC that has the profiler."""

import struct
from dataclasses import dataclass, replace
from pathlib import Path

from litepqc.gateware.control.profiler import ROWS, SAMPLES
from litepqc.host.device import SIMULATOR_TIMEOUT
from litepqc.host.errors import Failure
from litepqc.model.schemes.base import SEED_BYTES, ParameterSet
from litepqc.soc.profiles import Profile
from litepqc.soc.sim import Simulator

_TITLES = {
    "cpu": "CPU",
    "mover": "bus",
    "sponge": "Keccak",
    "second_sponge": "Keccak 2",
    "second_sampler": "sampler 2",
}


@dataclass(frozen=True)
class Row:
    """Cycles in all, and for each sample of the timeline whether the unit was working, or only stalled."""

    name: str
    working: int
    stalled: int
    timeline: list[tuple[bool, bool]]

    def shares(self, columns: int) -> list[tuple[float, float]]:
        """The timeline in `columns` equal parts: the share of each that is working, and that is stalled."""
        count = len(self.timeline)
        edges = [(i * count // columns, (i + 1) * count // columns) for i in range(columns)]
        parts = [self.timeline[start : max(end, start + 1)] for start, end in edges]
        return [(sum(w for w, _ in p) / len(p), sum(s for _, s in p) / len(p)) for p in parts]


@dataclass(frozen=True)
class Recording:
    cycles: int
    rows: list[Row]

    @property
    def busiest(self) -> Row:
        return max(self.rows, key=lambda row: row.working)


def _opened(s: ParameterSet) -> bytes:
    """The end of the round trip that recorder.c makes, whose inputs all count up from 0."""
    counting = bytes(range(256))
    pk, sk = s.keygen(counting[: s.seed_bytes])
    return s.open(sk, s.seal(pk, counting[: s.msg_bytes], counting[:SEED_BYTES])[0])


def record(profile: Profile, parameters: ParameterSet, step: int, trace: Path | None) -> Recording:
    """`step` counts from key generation. The firmware checks that the round trip comes out right."""
    watched = replace(profile, config=replace(profile.config, profiling=True))
    macros = {
        "SET": parameters.id,
        "IS_KEM": int(parameters.is_kem),
        "STEP": step,
        "COUNTERS": 2 * len(ROWS),
        "SAMPLES": SAMPLES,
    }
    flags = [f"-D{name}={value}" for name, value in macros.items()]
    flags.append(f"-DOPENED={','.join(map(str, _opened(parameters)))}")
    sources = [Path(__file__).with_name("recorder.c")]
    with Simulator(watched, sources=sources, flags=flags, trace=trace) as simulator:
        pending = bytearray()

        def words(count: int) -> tuple[int, ...]:
            while len(pending) < 4 * count:
                if not (data := simulator.read(SIMULATOR_TIMEOUT)):
                    raise Failure("the simulator stopped answering")
                pending.extend(data)
            values = struct.unpack_from(f"<{count}i", pending)
            del pending[: 4 * count]
            return values

        error, cycles, scale = words(3)
        if error:
            raise Failure(
                f"{parameters.name} " + (f"failed with error {error}" if error < 0 else "came out wrong")
            )
        counters, samples = words(2 * len(ROWS)), words(cycles >> scale)

    rows = []
    for i, name in enumerate(ROWS):
        timeline = [(bits & 1 == 1, bits & 3 == 2) for bits in (sample >> 2 * i for sample in samples)]
        rows.append(Row(_TITLES.get(name, name), counters[2 * i], counters[2 * i + 1], timeline))
    return Recording(cycles, [row for row in rows if row.working or row.stalled])
