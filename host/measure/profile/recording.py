"""Recording one operation on a simulated SoC that has the profiler."""

import struct
from dataclasses import dataclass, replace
from pathlib import Path

from litepqc.gateware.control.profiler import ROWS, SAMPLES
from litepqc.host.device import SIMULATOR_TIMEOUT
from litepqc.host.errors import Failure
from litepqc.model.schemes.base import SEED_BYTES, ParameterSet
from litepqc.model.schemes.mldsa import MldsaSet
from litepqc.soc.profiles import Profile
from litepqc.soc.sim import Simulator

_MESSAGE_BYTES = 32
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


def _listed(data: bytes) -> str:
    return ",".join(map(str, data))


def _round_trip(s: ParameterSet | MldsaSet, attempts: int) -> dict[str, object]:
    """The macros that describe the round trip of recorder.c, whose other inputs all count up from 0."""
    counting = bytes(range(256))
    pk, sk = s.keygen(counting[: s.seed_bytes])
    if isinstance(s, MldsaSet):
        mu = s.mu(s.tr(pk), counting[:_MESSAGE_BYTES])
        coins = s.coins_for(sk, mu, attempts)
        commitment = s.sign_mu(sk, mu, coins).signature[: s.commitment_bytes]
        return {
            "MESSAGE_BYTES": _MESSAGE_BYTES,
            "SIGNING_COINS": _listed(coins),
            "EXPECTED": _listed(commitment),
        }
    opened = s.open(sk, s.seal(pk, counting[: s.msg_bytes], counting[:SEED_BYTES])[0])
    return {"IS_KEM": int(s.is_kem), "EXPECTED": _listed(opened)}


def record(
    profile: Profile, parameters: ParameterSet | MldsaSet, step: int, trace: Path | None, attempts: int
) -> Recording:
    """`step` counts from key generation, and a signature takes `attempts`.

    The firmware checks that the round trip comes out right.
    """
    watched = replace(profile, config=replace(profile.config, profiling=True))
    macros = {
        "SET": parameters.id,
        "STEP": step,
        "COUNTERS": 2 * len(ROWS),
        "SAMPLES": SAMPLES,
    } | _round_trip(parameters, attempts)
    flags = [f"-D{name}={value}" for name, value in macros.items()]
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
