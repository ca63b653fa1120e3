"""The CPU back end's sizes and tables as C. `firmware/lib/cpu/arithmetic.h` declares the structures."""

from collections.abc import Iterable

from litepqc.gateware.config import ConfigError
from litepqc.model import hashes, ntt
from litepqc.model.formats.codings import Coding, common_shift
from litepqc.model.formats.distributions import GAUSSIAN_PRECISION, Binomial, Distribution, Gaussian
from litepqc.model.hashes import Hash
from litepqc.model.rings import RLWE256, RLWE512, SABER, Ring
from litepqc.soc.software.codegen import signatures
from litepqc.soc.software.codegen.c import array, defines, mask, struct
from litepqc.soc.software.codegen.contents import Contents

_CARRIERS = (RLWE256, RLWE512)
"""Saber's ring has no transform, so the CPU multiplies modulo these two primes and joins the results."""

_LAZY_LIMIT = 1 << 14
"""Below this, sums of four residues fit a coefficient, and `ntt.c` reduces lazily."""

_KEM_SLOTS = 9
_LEAST_SLOTS = 5
"""What a KEM needs; and the three of a polynomial program, with two for a product's scratch."""

_GAP = 16
"""One cache line between slots keeps the operands of a loop from evicting each other."""


def _carriers(ring: Ring) -> tuple[Ring, ...]:
    """The rings whose twiddles multiply in `ring`. The first part of a table is one for a lower degree."""
    if ring == SABER:
        return _CARRIERS
    if not ntt.has_transform(ring) or ring.bits > 16:
        raise ConfigError(
            f"the CPU path cannot run a set in {ring}: q must be a 16-bit prime that is 1 modulo n"
        )
    return (ring,)


def tested_rings(contents: Contents) -> list[Ring]:
    """Enough rings to run the transform modulo every prime. Of a carrier's table, Saber reads the first 256."""
    return [ring for ring in contents.cpu.rings if ring not in _CARRIERS]


def _stride(ring: Ring) -> int:
    return ring.n * len(_carriers(ring)) + _GAP


def _memory(contents: Contents) -> int:
    """Coefficients in all slots together."""
    needs = [_stride(s.ring) * (_KEM_SLOTS if s.is_kem else _LEAST_SLOTS) for s in contents.sets]
    return max(*needs, signatures.CPU_MEMORY if contents.signature_sets else 0)


def _shifts(contents: Contents) -> tuple[int, int]:
    """All encoders share one shift, and all decoders another, so that each is a constant of its loop."""
    codings = contents.cpu.codings
    return common_shift(c.encoder for c in codings), common_shift(c.decoder for c in codings)


def sizes(contents: Contents) -> Iterable[str]:
    encode_shift, decode_shift = _shifts(contents)
    large = any(c.q >= _LAZY_LIMIT for ring in contents.cpu.rings for c in _carriers(ring))
    return defines(
        {
            "CPU_SLOTS": _KEM_SLOTS,
            "CPU_MEMORY_COEFFICIENTS": _memory(contents),
            "CPU_LARGE_PRIMES": int(large),
            "ENCODE_SHIFT": encode_shift,
            "DECODE_SHIFT": decode_shift,
        }
    )


def keccak() -> Iterable[str]:
    lists = {
        "KECCAK_CONSTANTS": [f"{constant:#x}u" for constant in hashes.round_constants()],
        "KECCAK_ROTATIONS": [str(offset) for offset in hashes.rotations()],
        "HASH_RATES": [str(h.rate) for h in Hash],
        "HASH_PADDINGS": [hex(h.padding) for h in Hash],
    }
    yield from defines({"KECCAK_ROUNDS": hashes.ROUNDS})
    yield from defines({name: f"{{{', '.join(values)}}}" for name, values in lists.items()})


def _name(table: str, ring: Ring) -> str:
    return f"{table}_{ring.n}_{ring.q}"


def _factor(w: int, q: int) -> str:
    """w as `pqc_times` takes it: w * 2^32 / q, rounded up."""
    return f"{-(-(w << 32) // q):#x}u"


def _transform(n: int, carrier: Ring) -> str:
    q, levels = carrier.q, ntt.levels(Ring(n, carrier.q))
    return struct(
        n=n,
        q=q,
        levels=levels,
        large=int(q >= _LAZY_LIMIT),
        one=_factor(1, q),
        scale=_factor(pow(2, -levels, q), q),
        twiddles=_name("twiddles", carrier),
    )


def _layout(form: Coding, contents: Contents) -> str:
    scales = {}
    for name, scale, shift in zip(
        ("encoder", "decoder"), (form.encoder, form.decoder), _shifts(contents), strict=True
    ):
        if scale:
            wide = scale.with_shift(shift)
            in_one_word = wide.factor * (1 << form.bits) + wide.bias if name == "decoder" else wide.factor
            if not 0 <= wide.bias < 1 << 32 or in_one_word >> 32:
                raise ConfigError(f"the {name} of {form.name} in {form.ring} does not fit the CPU's 32 bits")
            scales[name] = struct(factor=f"{wide.factor}u", bias=f"{wide.bias}u")
    return struct(coding=contents.cpu.number(form), bits=form.bits, limit=form.limit or form.ring.q, **scales)


def _thresholds(d: Gaussian) -> list[str]:
    """No word exceeds a threshold that is all ones, so those are left out."""
    return [f"{t:#x}u" for t in d.thresholds() if t < (1 << GAUSSIAN_PRECISION) - 1]


def _sampler(d: Distribution, contents: Contents) -> str:
    fields: dict[str, object] = {"distribution": contents.cpu.number(d), "field_bits": d.field_bits}
    if isinstance(d, Binomial):
        fields["eta"] = d.eta
    if isinstance(d, Gaussian):
        fields |= {"count": len(_thresholds(d)), "thresholds": _name(d.name.lower(), d.ring)}
    if contents.hw and contents.hw.insecure_lfsr and d in contents.hw.distributions:
        fields["from_lfsr"] = 1
    return struct(**fields)


def _ring(ring: Ring, contents: Contents) -> str:
    carriers = _carriers(ring)
    fields = {"transform": _transform(ring.n, carriers[0])}
    if len(carriers) > 1:
        fields["second"] = _transform(ring.n, carriers[1])
        fields["join"] = _factor(pow(carriers[0].q, -1, carriers[1].q), carriers[1].q)
    return struct(
        n=ring.n,
        q=ring.q,
        bits=ring.bits,
        stride=_stride(ring),
        slots=min(_KEM_SLOTS, _memory(contents) // _stride(ring)),
        layouts=_name("layouts", ring),
        samplers=_name("samplers", ring),
        **fields,
    )


def tables(contents: Contents) -> Iterable[str]:
    """Each ring's twiddles, codings and samplers."""
    cpu = contents.cpu
    for ring in cpu.rings:
        if ntt.has_transform(ring):
            factors = (_factor(w, ring.q) for w in ntt.twiddles(ring))
            yield array(f"static const uint32_t {_name('twiddles', ring)}[]", factors)
        layouts = (_layout(c, contents) for c in cpu.codings if c.ring == ring)
        yield array(f"static const pqc_layout {_name('layouts', ring)}[]", layouts)
        distributions = [d for d in cpu.distributions if d.ring == ring]
        for d in distributions:
            if isinstance(d, Gaussian):
                yield array(f"static const uint64_t {_name(d.name.lower(), ring)}[]", _thresholds(d))
        samplers = (_sampler(d, contents) for d in distributions)
        yield array(f"static const pqc_sampler {_name('samplers', ring)}[]", samplers)
    yield f"const pqc_cpu_ring pqc_cpu_rings[{len(cpu.rings)}] = {{"
    for i, ring in enumerate(cpu.rings):
        yield f"#if PQC_KEEPS_RINGS_OF({mask(contents.ids_in(ring))})"
        yield f"    [{i}] = {_ring(ring, contents)},"
        yield "#endif"
    yield "};"
