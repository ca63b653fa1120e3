"""The sets, schemes and rings of a library as C. `firmware/lib/base/sets.h` declares the structures."""

from collections.abc import Iterable
from dataclasses import replace

from litepqc.gateware.config import Config
from litepqc.gateware.isa.formats import CodingId, DistributionId
from litepqc.model.formats.codings import Coding, packed, words
from litepqc.model.formats.distributions import Distribution
from litepqc.model.hashes import Hash
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import ParameterSet
from litepqc.model.schemes.rlwe import CUSTOM_ID
from litepqc.soc.software.codegen.c import array, defines, mask, struct
from litepqc.soc.software.codegen.contents import Contents

_PARAMETERS = ("tag", "rank", "noise", "secret", "u", "v")
"""The fields of `pqc_params` that a set fills by having an attribute of that name."""

_NAMED_SETS = range(1, CUSTOM_ID + 1)
_NAMED_SCHEMES = ("rlwe", "mlkem", "saber")
"""What litepqc.h has in its enums. Anything else gets a macro."""


def public(contents: Contents) -> Iterable[str]:
    """What litepqc.h takes from the build: the sizes, the last set, and the names that its enums lack."""
    largest: dict[str, int] = {}
    for s in contents.sets:
        sizes = {"PK": s.pk_bytes, "SK": s.sk_bytes, "CT": s.ct_bytes, "SEED": s.seed_bytes}
        if not s.is_kem:
            sizes["MSG"] = s.msg_bytes
        for part, size in sizes.items():
            largest[part] = max(size, largest.get(part, 0))
        yield from defines({f"{s.symbol}_{part}_BYTES": size for part, size in sizes.items()})
        yield ""
    largest["POLY"] = max(words(ring).size for ring in contents.rings)
    yield from defines({f"MAX_{part}_BYTES": size for part, size in largest.items()})
    yield ""
    yield from defines({"SET_LAST": f"PQC_{contents.sets[-1].symbol}"})
    yield from defines({s.symbol: f"((pqc_set){s.id})" for s in contents.sets if s.id not in _NAMED_SETS})
    for prefix, kind, numbers, named in (
        ("SCHEME", "pqc_scheme", contents.schemes, _NAMED_SCHEMES),
        ("CODING", "pqc_coding", contents.cpu.coding_numbers, CodingId.__members__),
        ("DIST", "pqc_distribution", contents.cpu.distribution_numbers, DistributionId.__members__),
    ):
        new = {name: number for number, name in enumerate(numbers) if name not in named}
        yield from defines({f"{prefix}_{name.upper()}": f"(({kind}){n})" for name, n in new.items()})


def schemes(contents: Contents) -> Iterable[str]:
    """The masks of sets, and the sizes that each kind of scheme needs."""
    yield from defines({"KNOWN_SETS": mask(s.id for s in contents.sets)})
    for name, sets in contents.schemes.items():
        yield from defines({f"{name.upper()}_SETS": mask(s.id for s in sets)})
    for kind, is_kem in (("ENCRYPTION", False), ("KEM", True)):
        of_kind = mask(s.id for s in contents.sets if s.is_kem == is_kem)
        longest_seed = max(s.seed_bytes for s in contents.sets if s.is_kem == is_kem)
        yield from defines({f"MAX_{kind}_SEED_BYTES": longest_seed})
        yield from defines({f"{kind}_SETS": of_kind})
    # A decapsulation on the coprocessor needs room for two polynomials of a ciphertext.
    kems = [s for s in contents.sets if s.is_kem]
    parts = [getattr(s, name).size for s in kems for name in ("u", "v") if hasattr(s, name)]
    yield from defines({"KEM_SCRATCH_BYTES": 2 * max(parts)})


def templates(contents: Contents) -> Iterable[str]:
    yield "/* These are found from include/, beside which lib/ lies. */"
    yield from (f"#include <../lib/schemes/{name}_template.h>" for name in contents.schemes)


def _ring_id(ring: Ring, contents: Contents) -> str:
    hw_rings = contents.hw.rings if contents.hw else ()
    return struct(table=contents.rings.index(ring), hw=hw_rings.index(ring) if ring in hw_rings else 0)


def _formats(ring: Ring, path: Config | None, kept: str = "1") -> str:
    """What the polynomial layer offers, which leaves out the formats of signatures."""
    if not path:
        return struct(codings=0, distributions=0)
    path = replace(path, sets=tuple(s.name for s in path.listed_sets))
    return struct(
        codings=f"{kept} ? {mask(path.number(c) for c in path.codings if c.ring == ring)} : 0",
        distributions=mask(path.number(d) for d in path.distributions if d.ring == ring),
    )


def _coding_bits(ring: Ring, contents: Contents) -> str:
    codings = [words(ring), *(c for c in contents.sized.codings if c.ring == ring)]
    bits = {contents.sized.number(c): c.bits for c in codings}
    return "{" + ", ".join(f"[{number}] = {bits[number]}" for number in sorted(bits)) + "}"


def _params(s: ParameterSet, contents: Contents) -> str:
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
    given = {name: getattr(s, name) for name in _PARAMETERS if hasattr(s, name)}
    fields = {
        name: contents.cpu.number(value) if isinstance(value, Coding | Distribution) else value
        for name, value in given.items()
    }
    fields |= {"poly_bytes": packed(s.ring).size, "u_bytes": given["u"].size if "u" in given else 0}
    return f"[PQC_{s.symbol} - PQC_SET_FIRST] = " + struct(
        info=info, ring=_ring_id(s.ring, contents), **fields
    )


def tables(contents: Contents) -> Iterable[str]:
    """The sets and rings, and checks that the public header numbers things as the model does."""
    numbers = {
        **{s.symbol: s.id for s in contents.sets},
        **{f"SCHEME_{name.upper()}": number for number, name in enumerate(contents.schemes)},
        **{h.name: h.value for h in Hash},
        **{f"CODING_{c.name}": c.value for c in CodingId},
        **{f"DIST_{d.name}": d.value for d in DistributionId},
    }
    for name, number in numbers.items():
        yield f'_Static_assert(PQC_{name} == {number}, "litepqc.h disagrees with the model");'
    yield array("const pqc_params pqc_sets[]", (_params(s, contents) for s in contents.sets))
    yield array(
        "const pqc_ring_info pqc_rings[]",
        (
            struct(
                ring=struct(n=ring.n, q=f"{ring.q}u"),
                id=_ring_id(ring, contents),
                coding_bits=_coding_bits(ring, contents),
                hw=_formats(ring, contents.hw),
                cpu=_formats(ring, contents.cpu, f"PQC_KEEPS_RINGS_OF({mask(contents.ids_in(ring))})"),
            )
            for ring in contents.rings
        ),
    )
