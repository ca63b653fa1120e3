"""The model's tables as C. The structures that they fill are declared in `firmware/lib`."""

import textwrap
from collections.abc import Iterable

from litepqc.gateware.config import Config
from litepqc.gateware.isa.formats import CodingId, DistributionId
from litepqc.model import hashes, ntt
from litepqc.model.formats.codings import Coding, common_shift, packed
from litepqc.model.formats.distributions import GAUSSIAN_PRECISION, Binomial, Gaussian
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLKEM, RLWE256, RLWE512, SABER, Ring
from litepqc.model.schemes.base import ParameterSet
from litepqc.model.schemes.mlkem import MlkemSet
from litepqc.model.schemes.rlwe import RlweSet
from litepqc.model.schemes.saber import SaberSet
from litepqc.model.sets import SETS

CPU = Config(rings=(RLWE256, RLWE512, MLKEM, SABER), sets=tuple(SETS))
"""The rings, codings and distributions of the CPU back end."""

ENCODE_SHIFT = common_shift(c.encoder for c in CPU.codings)
DECODE_SHIFT = common_shift(c.decoder for c in CPU.codings)

_CARRIERS = (Ring(SABER.n, RLWE256.q), Ring(SABER.n, RLWE512.q))
"""Saber's ring has no transform, so the CPU multiplies in these two and joins the results."""


def rings(config: Config | None) -> list[Ring]:
    """Every ring of the library, the CPU's first."""
    return list(dict.fromkeys(CPU.rings + (config.rings if config else ())))


def struct(**fields: object) -> str:
    return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "}"


def array(declaration: str, items: Iterable[object]) -> str:
    texts = [f"{item}," for item in items]
    lines = texts if any(" " in text for text in texts) else textwrap.wrap(" ".join(texts), 104)
    return "\n    ".join([f"{declaration} = {{", *lines]) + "\n};"


def _ring_id(ring: Ring, config: Config | None) -> str:
    position = config.rings.index(ring) if config and ring in config.rings else 0
    return struct(table=rings(config).index(ring), hw=position)


def _formats(ring: Ring, config: Config | None) -> str:
    if not config:
        return struct(codings=0, distributions=0)
    codings = sum(1 << config.number(c) for c in config.codings if c.ring == ring)
    distributions = sum(1 << config.number(d) for d in config.distributions if d.ring == ring)
    return struct(codings=hex(codings), distributions=hex(distributions))


def _set(s: ParameterSet, config: Config | None) -> str:
    info = struct(
        name=f'"{s.name}"',
        scheme=f"PQC_SCHEME_{s.scheme.upper()}",
        n=s.ring.n,
        q=s.ring.q,
        pk_bytes=s.pk_bytes,
        sk_bytes=s.sk_bytes,
        ct_bytes=s.ct_bytes,
        seed_bytes=s.seed_bytes,
        msg_bytes=s.msg_bytes,
        reliable=int(s.reliable),
    )
    assert isinstance(s, RlweSet | MlkemSet | SaberSet)
    fields = {"id": s.id, "noise": CPU.number(s.noise), "poly_bytes": packed(s.ring).size}
    if not isinstance(s, RlweSet):
        fields |= {name: CPU.number(getattr(s, name)) for name in ("secret", "u", "v")}
        fields |= {"rank": s.rank, "u_bytes": s.u.size}
    return f"[PQC_{s.symbol} - PQC_SET_FIRST] = " + struct(info=info, ring=_ring_id(s.ring, config), **fields)


def sets(config: Config | None) -> Iterable[str]:
    """The sets and rings, and checks that the public header numbers things as the model does."""
    numbers = {
        **{f"PQC_{s.symbol}": s.id for s in SETS.values()},
        **{f"PQC_{h.name}": h.value for h in Hash},
        **{f"PQC_CODING_{c.name}": c.value for c in CodingId},
        **{f"PQC_DIST_{d.name}": d.value for d in DistributionId},
    }
    for name, number in numbers.items():
        yield f'_Static_assert({name} == {number}, "litepqc.h disagrees with the model");'
    yield array("const pqc_params pqc_sets[]", (_set(s, config) for s in SETS.values()))
    yield array(
        "const pqc_ring_info pqc_rings[]",
        (
            struct(
                ring=struct(n=ring.n, q=f"{ring.q}u"),
                id=_ring_id(ring, config),
                bits=ring.bits,
                word_bits=8 * ring.word_bytes,
                hw=_formats(ring, config),
                cpu=_formats(ring, CPU),
            )
            for ring in rings(config)
        ),
    )
    yield "/* Bits for each coefficient, or 0 where the ring decides. */"
    lossy = {c.name: c.bits for c in CPU.codings if c.encoder}
    yield array("static const uint8_t lossy_bits[]", (lossy.get(name, 0) for name in CPU.coding_numbers))


def keccak() -> Iterable[str]:
    yield f"#define PQC_KECCAK_ROUNDS {hashes.ROUNDS}"
    for name, values in {
        "KECCAK_CONSTANTS": [f"{constant:#x}u" for constant in hashes.round_constants()],
        "KECCAK_ROTATIONS": [str(offset) for offset in hashes.rotations()],
        "HASH_RATES": [str(h.rate) for h in Hash],
        "HASH_PADDINGS": [hex(h.padding) for h in Hash],
    }.items():
        yield f"#define PQC_{name} {{{', '.join(values)}}}"


def _factor(w: int, q: int) -> str:
    """w as `pqc_times` takes it: w * 2^32 / q, rounded up."""
    return f"{-(-(w << 32) // q):#x}u"


def _transform(ring: Ring) -> str:
    return struct(
        n=ring.n,
        q=ring.q,
        levels=ntt.levels(ring),
        one=_factor(1, ring.q),
        scale=_factor(pow(2, -ntt.levels(ring), ring.q), ring.q),
        twiddles=f"twiddles_{ring.q}",
    )


def _layout(form: Coding) -> str:
    directions = (("encoder", form.encoder, ENCODE_SHIFT), ("decoder", form.decoder, DECODE_SHIFT))
    widened = {name: scale.with_shift(shift) for name, scale, shift in directions if scale}
    scales = {name: struct(factor=scale.factor, bias=scale.bias) for name, scale in widened.items()}
    return struct(coding=CPU.number(form), bits=form.bits, limit=form.limit or form.ring.q, **scales)


def _cpu_ring(ring: Ring) -> str:
    carriers = (ring,) if ntt.has_transform(ring) else _CARRIERS
    fields = {"transform": _transform(carriers[0])}
    if len(carriers) > 1:
        fields["second"] = _transform(carriers[1])
        fields["join"] = _factor(pow(carriers[0].q, -1, carriers[1].q), carriers[1].q)
    return struct(n=ring.n, q=ring.q, bits=ring.bits, layouts=f"layouts_{ring.q}", **fields)


def cpu() -> Iterable[str]:
    """Twiddles, codings and samplers for the CPU back end."""
    for ring in CPU.rings:
        if ntt.has_transform(ring):
            # The first part of a table is a table for a lower degree, which a carrier relies on.
            factors = (_factor(w, ring.q) for w in ntt.twiddles(ring))
            yield array(f"static const uint32_t twiddles_{ring.q}[]", factors)
        layouts = (_layout(c) for c in CPU.codings if c.ring == ring)
        yield array(f"static const pqc_layout layouts_{ring.q}[]", layouts)
    yield array("const pqc_cpu_ring pqc_cpu_rings[]", map(_cpu_ring, CPU.rings))
    samplers = []
    by_name = {d.name: d for d in CPU.distributions}
    for d in (by_name[name] for name in CPU.distribution_numbers):
        fields: dict[str, object] = {"eta": d.eta if isinstance(d, Binomial) else 0}
        if isinstance(d, Gaussian):
            # No word exceeds a threshold that is all ones, so those are left out.
            table = [f"{t:#x}u" for t in d.thresholds() if t < (1 << GAUSSIAN_PRECISION) - 1]
            yield array(f"static const uint64_t {d.name.lower()}[]", table)
            fields = {"count": len(table), "thresholds": d.name.lower()}
        samplers.append(struct(**fields))
    yield array("const pqc_sampler pqc_samplers[]", samplers)
