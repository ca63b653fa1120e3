"""The named builds of the coprocessor, and the flags that override them. Only `named` is public."""

import argparse
import math
from contextlib import suppress
from dataclasses import dataclass, replace

from litepqc.gateware import features
from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.units.multipliers import ENGINES
from litepqc.gateware.units.multipliers.schoolbook import VARIANTS
from litepqc.model import rings
from litepqc.model.rings import Ring
from litepqc.model.schemes import rlwe
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.model.schemes.mlkem import MLKEM_SETS
from litepqc.model.schemes.rlwe import RLWE_SETS, RlweSet
from litepqc.model.schemes.saber import SABER_SETS

_RLWE = tuple(s.name for s in RLWE_SETS)
_MLKEM = tuple(s.name for s in MLKEM_SETS)
_MLDSA = tuple(s.name for s in MLDSA_SETS)
_SABER = tuple(s.name for s in SABER_SETS)
_DEFAULT = Config(
    rings=(rings.RLWE256, rings.RLWE512, rings.MLKEM), sets=_RLWE + _MLKEM, butterflies=8, banks=2
)

PROFILES: dict[str, Config] = {
    "default": _DEFAULT,
    "fast": replace(_DEFAULT, butterflies=16, sponges=2, codec_lanes=8, dma_bytes=8),
    "compact": Config(
        rings=(rings.RLWE256,),
        sets=_RLWE,
        multiplier="schoolbook",
        slots=4,
        banks=1,
        queue_words=32,
        keccak=False,
        dma=False,
        block_ram=False,
    ),
    "mlkem": Config(rings=(rings.MLKEM,), sets=_MLKEM),
    "saber": Config(rings=(rings.SABER,), sets=_SABER, multiplier="lpma"),
    "mdf": Config(rings=(rings.RLWE512,), sets=_RLWE, multiplier="mdf", slots=8, banks=2),
    "nist": Config(rings=(rings.MLKEM, rings.MLDSA), sets=_MLKEM + _MLDSA, slots=32, banks=2, codec_lanes=2),
}

# What the default profile runs on a multiplier that cannot take all its rings, so that one flag swaps it in.
_SWAPS: dict[object, dict[str, object]] = {
    "schoolbook": {"rings": (rings.RLWE256, rings.RLWE512)},
    "lpma": {"rings": (rings.SABER,), "sets": _SABER},
    "mdf": {"rings": (rings.RLWE512,)},
}

# With this many butterflies ML-DSA would wait for its hashes, so `nist` then gets a second sponge.
_WIDE_NIST_BUTTERFLIES = 8

# Such a build is for a large FPGA, which also has the block RAM to keep the matrix between attempts at a signature.
_MATRIX_ENTRIES = max(s.rows * s.columns for s in MLDSA_SETS)

# With so few, `default` waits for its multiplier alone, and in two banks the other units would wait for that too.
_NARROW_BUTTERFLIES = 2

# The fields of Config that only one multiplier reads.
_OWNERS = {
    "butterflies": "ntt",
    "schoolbook": "schoolbook",
    "channels": "lpma",
    "lanes": "mdf",
    "stage_cycles": "mdf",
}

# What a user may override: `rlwe`, and fields of Config. Each is the `dest` of its flag, whose default is None.
OVERRIDES = ("multiplier", *_OWNERS, "rings", "rlwe", "dma", "insecure_lfsr")

_KINDS = {bool: "true or false", int: "a whole number", str: "a name"}


@dataclass(frozen=True)
class Profile:
    """A configuration, with the name of the profile that it began as.

    pqc_hz:  On LitePQC's own SoC, the clock of the coprocessor's core, or 0 if it shares the CPU's.
    """

    name: str
    config: Config
    pqc_hz: float = 0


def require_kind(key: str, value: object, example: object) -> None:
    """Raise ConfigError unless `value` has the type of `example`."""
    if type(value) is not type(example):
        raise ConfigError(f"{key} must be {_KINDS[type(example)]}, not {value!r}")


def custom_set(value: object) -> RlweSet:
    if not isinstance(value, str):
        raise ConfigError(f'rlwe must be N:Q:SIGMA in quotes, such as "1024:12289:3.2", not {value!r}')
    try:
        return rlwe.custom(value)
    except ValueError as error:
        raise ConfigError(error) from None


def _checked(key: str, value: object) -> object:
    if key not in OVERRIDES:
        raise ConfigError(f"there is no option {key!r}; choose from {', '.join(OVERRIDES)}")
    if key == "rlwe":
        return custom_set(value)
    if key != "rings":
        require_kind(key, value, getattr(PROFILES["default"], key))
        return value
    if not isinstance(value, list | tuple) or not all(isinstance(ring, str | Ring) for ring in value):
        raise ConfigError(f'rings must be a list of N:Q in quotes, such as ["256:7681"], not {value!r}')
    return tuple(parse_ring(str(ring)) for ring in value)


def named(name: str = "default", **overrides: object) -> Profile:
    """A profile for `add_litepqc`, with some of its options replaced; docs/cli.md lists them.

    Raises ConfigError, which is a ValueError, if that cannot be built.
    """
    if name not in PROFILES:
        raise ConfigError(f"there is no profile {name!r}; choose from {', '.join(PROFILES)}")
    if overrides.get("rlwe", "") is None:
        del overrides["rlwe"]
    overrides = {key: _checked(key, value) for key, value in overrides.items()}
    if name == "default":
        overrides = _SWAPS.get(overrides.get("multiplier"), {}) | overrides
    custom = overrides.pop("rlwe", None)
    config = replace(PROFILES[name], **overrides)  # type: ignore[arg-type]
    if name == "nist" and config.butterflies >= _WIDE_NIST_BUTTERFLIES:
        config = replace(config, sponges=2)
    if name == "default" and config.butterflies <= _NARROW_BUTTERFLIES:
        config = replace(config, banks=4)
    if isinstance(custom, RlweSet):
        new_rings = () if custom.ring in config.rings else (custom.ring,)
        config = replace(config, rings=config.rings + new_rings, sets=(*config.sets, custom.name))
    # A longer ring makes every slot longer, and the entries would then fill any board's block RAM.
    if config.signers and config.has_second_sponge and config.n == rings.MLDSA.n:
        config = replace(config, slots=config.slots + _MATRIX_ENTRIES)
    for field, owner in _OWNERS.items():
        if field in overrides and config.multiplier != owner:
            flag = field.replace("_", "-")
            raise ConfigError(f"--{flag} does not apply to {config.multiplier}; add --multiplier {owner}")
    features.check(config)
    return Profile(name, config)


def parse_ring(text: str) -> Ring:
    """The ring written as N:Q. Raises ConfigError."""
    n, _, q = text.partition(":")
    if not (n.isdecimal() and q.isdecimal()):
        raise ConfigError(f"a ring is N:Q, such as 256:7681, not {text!r}")
    try:
        return Ring(int(n), int(q))
    except ValueError as error:
        raise ConfigError(error) from None


def _hertz(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of hertz, such as 125e6")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("coprocessor options")
    about = "the build to start from; without it, `default`, or `nist` for ML-DSA, --boot-key or --token"
    group.add_argument("--profile", choices=list(PROFILES), help=about)
    group.add_argument("--multiplier", choices=list(ENGINES), help="the multiplier")
    group.add_argument("--butterflies", type=int, metavar="B", help="butterflies in the NTT multiplier")
    group.add_argument("--schoolbook", choices=VARIANTS, help="the schoolbook multiplier's variant")
    group.add_argument("--channels", type=int, metavar="V", help="channels in the LPMA multiplier")
    group.add_argument("--lanes", type=int, metavar="L", help="coefficients a clock in the MDF multiplier")
    group.add_argument("--stage-cycles", type=int, metavar="S", help="depth of a stage of the MDF multiplier")
    group.add_argument(
        "--ring", dest="rings", action="append", metavar="N:Q", help="replace the profile's rings; repeatable"
    )
    group.add_argument("--rlwe", metavar="N:Q:SIGMA", help="add an R-LWE set of your own, and its ring")
    group.add_argument(
        "--no-dma", dest="dma", action="store_false", default=None, help="let the CPU move the bytes"
    )
    group.add_argument(
        "--insecure-lfsr",
        action="store_true",
        default=None,
        help="sample from the lightweight paper's LFSR, which keeps no secret (compact profile)",
    )
    group.add_argument(
        "--pqc-clk-freq", type=_hertz, metavar="HZ", help="a clock of its own, in place of the CPU's"
    )


def from_arguments(args: argparse.Namespace) -> Profile:
    """The profile that the flags ask for. Raises ConfigError if it cannot be built."""
    overrides = {name: getattr(args, name) for name in OVERRIDES if getattr(args, name) is not None}
    return with_clock(named(args.profile or "default", **overrides), args)


def with_clock(profile: Profile, args: argparse.Namespace) -> Profile:
    return replace(profile, pqc_hz=args.pqc_clk_freq or 0)
