"""The signature sets of a library as C. `base/sign_sets.h` and `cpu/wide.h` declare the structures."""

from collections.abc import Iterable

from litepqc.model import ntt
from litepqc.model.formats.codings import Coding, Offset, Scale, common_shift
from litepqc.model.formats.distributions import Bounded, Challenge, Distribution
from litepqc.model.formats.roundings import Rounding
from litepqc.model.rings import MLDSA
from litepqc.model.schemes.base import MAX_CONTEXT_BYTES, MU_BYTES, SEED_BYTES
from litepqc.model.schemes.mldsa import MLDSA_SETS, MOST_ATTEMPTS, MldsaSet
from litepqc.soc.software.codegen.c import array, defines, mask, struct
from litepqc.soc.software.codegen.contents import Contents

_FIRST = MLDSA_SETS[0].id
_ROWS = max(s.rows for s in MLDSA_SETS)
_ROUNDING_SHIFT = common_shift(s.rounding.scale for s in MLDSA_SETS)

_CPU_SLOTS = _ROWS + 2
_STRIDE = 2 * MLDSA.n + 16
"""In the 16-bit coefficients of the other rings, whose memory it shares, and with their gap."""

CPU_MEMORY = _CPU_SLOTS * _STRIDE


def public() -> Iterable[str]:
    """The sizes that litepqc.h gives, in every build."""
    sizes = {s.symbol: {"PK": s.pk_bytes, "SK": s.sk_bytes, "SIG": s.sig_bytes} for s in MLDSA_SETS}
    sizes["MAX_SIGN"] = {part: max(each[part] for each in sizes.values()) for part in ("PK", "SK", "SIG")}
    for symbol, parts in sizes.items():
        yield from defines({f"{symbol}_{part}_BYTES": size for part, size in parts.items()})
    yield from defines(
        {"SIGN_SEED_BYTES": SEED_BYTES, "MU_BYTES": MU_BYTES, "MAX_CONTEXT_BYTES": MAX_CONTEXT_BYTES}
    )


def constants(contents: Contents) -> Iterable[str]:
    q = MLDSA.q
    return defines(
        {
            "SIGN_SETS": mask(s.id - _FIRST for s in contents.signature_sets),
            "HW_SIGN_SETS": mask(s.id - _FIRST for s in contents.signers),
            "MAX_SIGN_ROWS": _ROWS,
            "MAX_SIGN_COLUMNS": max(s.columns for s in MLDSA_SETS),
            "MOST_SIGN_ATTEMPTS": MOST_ATTEMPTS,
            "WIDE_SLOTS": _CPU_SLOTS,
            "WIDE_N": MLDSA.n,
            "WIDE_Q": q,
            "WIDE_BITS": MLDSA.bits,
            "WIDE_Q_INVERSE": f"{pow(q, -1, 1 << 32)}u",
            "WIDE_BARRETT": f"{(1 << 2 * MLDSA.bits) // q}u",
            "WIDE_SCALE": _montgomery(pow(MLDSA.n, -1, q)),
            "ROUNDING_SHIFT": _ROUNDING_SHIFT,
        }
    )


def _params(s: MldsaSet, contents: Contents) -> str:
    formats = ("secret", "t0", "t1", "z", "w1", "noise", "challenge", "rounding")
    ring = struct(table=0, hw=0)  # The CPU has this ring in no table.
    if contents.hw and s in contents.signers:
        ring = struct(table=contents.rings.index(s.ring), hw=contents.hw.rings.index(s.ring))
    return f"[PQC_{s.symbol} - PQC_SIGN_SET_FIRST] = " + struct(
        ring=ring,
        **{name: getattr(s, name) for name in ("rows", "columns", "commitment_bytes", "omega", "gamma2")},
        **{name: contents.signing.number(getattr(s, name)) for name in formats},
        **{f"{name}_bytes": getattr(s, name).size for name in ("secret", "t0", "t1", "z")},
        z_bound=s.gamma1 - s.beta,
        low_bound=s.gamma2 - s.beta,
        info=struct(name=f'"{s.name}"', pk_bytes=s.pk_bytes, sk_bytes=s.sk_bytes, sig_bytes=s.sig_bytes),
    )


def sets(contents: Contents) -> Iterable[str]:
    for s in MLDSA_SETS:
        yield f'_Static_assert(PQC_{s.symbol} == {s.id}, "litepqc.h disagrees with the model");'
    if contents.signature_sets:
        entries = (_params(s, contents) for s in contents.signature_sets)
        yield array("const pqc_sign_params pqc_sign_sets[]", entries)


def _montgomery(w: int) -> int:
    return MLDSA.centred((w << 32) % MLDSA.q)


def _layout(form: Coding, number: int) -> str:
    if isinstance(form, Offset):
        encoder = decoder = Scale(-1, form.offset, 0)
        wrap, most = MLDSA.q * form.modular, form.most
    else:
        encoder, decoder = form.encoder or Scale(1, 0, 0), form.decoder or Scale(1, 0, 0)
        wrap, most = 0, (1 << form.bits) - 1
    return struct(
        coding=number,
        bits=form.bits,
        shift=encoder.shift,
        sign=encoder.factor,
        bias=encoder.bias,
        wrap=wrap,
        factor=decoder.factor,
        offset=decoder.bias,
        most=most,
    )


def _sampler(d: Distribution, number: int) -> str:
    if isinstance(d, Bounded):
        return struct(distribution=number, eta=d.eta, kept=d.kept, reciprocal=-(-1024 // (2 * d.eta + 1)))
    return struct(distribution=number, tau=d.tau if isinstance(d, Challenge) else 0)


def _rounding(r: Rounding, number: int) -> str:
    scale = r.scale.with_shift(_ROUNDING_SHIFT)
    return f"[{number} - 1] = " + struct(step=r.step, steps=r.steps, factor=scale.factor, bias=scale.bias)


def cpu_tables(contents: Contents) -> Iterable[str]:
    if not contents.signature_sets:
        return
    cpu = contents.signing
    codings = dict.fromkeys(c for s in cpu.signers for c in s.codings)
    yield f"const pqc_cpu_ring pqc_wide_ring = {struct(slots=_CPU_SLOTS, stride=_STRIDE)};"
    yield array("const int32_t pqc_wide_twiddles[]", map(_montgomery, ntt.twiddles(MLDSA)))
    yield array("const pqc_wide_layout pqc_wide_layouts[]", (_layout(c, cpu.number(c)) for c in codings))
    yield array(
        "const pqc_wide_sampler pqc_wide_samplers[]", (_sampler(d, cpu.number(d)) for d in cpu.distributions)
    )
    yield array("const pqc_rounding pqc_roundings[]", (_rounding(r, cpu.number(r)) for r in cpu.roundings))
