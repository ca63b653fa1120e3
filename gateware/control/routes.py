"""Which jobs each command becomes."""

from dataclasses import dataclass

from litepqc.gateware.lib.logic import Value
from litepqc.gateware.units.bus.switch import Origin, Target
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.gateware.units.seeds import Access
from litepqc.model.schemes.base import SEED_BYTES


class Job:
    """A command's job for `unit`, which it has only `when` that is high.

    A field of the job that is not given here gets the bits of the operand of its name, or zero if no command has
    such an operand. If this command lacks that operand, those bits are arbitrary and unchecked: give the field,
    unless the unit ignores it in this job.
    """

    def __init__(self, unit: str, when: Value | None = None, **fields: Value) -> None:
        self.unit, self.fields = unit, fields
        self.optional = when is not None
        self.when = when if self.optional else 1


@dataclass(frozen=True)
class Lookups:
    """What the decoder has found out about a command's operands.

    coding, distribution:  Their positions in the build's lists.
    size:       The bytes of a polynomial in that coding.
    fed_bytes:  How many bytes the CPU feeds to the sampler for that distribution, or None if Keccak does.
    """

    coding: Value
    distribution: Value
    size: Value
    fed_bytes: Value | None


def routes(absorb: Value, found: Lookups) -> dict[str, list[Job]]:
    """The jobs of each command, by its name. `absorb` is the operand of that name.

    Bytes pass between units through the switch: the sender's job names its `targets`, and each receiver's its
    `origin`. The sequencer itself runs the commands that have no jobs.
    """
    coding, size = found.coding, found.size
    and_hashed = absorb << Target.SPONGE

    def to(target: Target) -> int:
        return 1 << target

    def read_seed(target: Target) -> Job:
        return Job("seeds", access=Access.READ, targets=to(target))

    def write_seed(origin: Origin) -> Job:
        return Job("seeds", access=Access.WRITE, origin=origin)

    if found.fed_bytes is None:
        random_bits = Job("sponge", feed=1)
    else:
        random_bits = Job("mover", targets=to(Target.SAMPLER), length=found.fed_bytes)

    return {
        **{operation.name.lower(): [Job("multiplier", operation=operation)] for operation in Operation},
        **{name: [] for name in ("ring", "wipe", "notify")},
        "add": [Job("adder", subtract=0)],
        "sub": [Job("adder", subtract=1)],
        "load": [
            Job("mover", targets=to(Target.UNPACKER) | and_hashed, length=size),
            Job("unpacker", format=coding, origin=Origin.BUS),
            Job("sponge", when=absorb, gather=1, origin=Origin.BUS),
        ],
        "store": [
            Job("packer", format=coding, targets=to(Target.BUS) | and_hashed),
            Job("mover", origin=Origin.PACKER, length=size),
            Job("sponge", when=absorb, gather=1, origin=Origin.PACKER),
        ],
        "sample": [random_bits, Job("sampler", format=found.distribution)],
        "hash_begin": [Job("sponge", begin=1)],
        "absorb": [Job("mover", targets=to(Target.SPONGE)), Job("sponge", gather=1, origin=Origin.BUS)],
        "absorb_seed": [read_seed(Target.SPONGE), Job("sponge", gather=1, origin=Origin.SEEDS)],
        "hash_end": [Job("sponge", end=1)],
        "hash_seed": [read_seed(Target.SPONGE), Job("sponge", begin=1, gather=1, origin=Origin.SEEDS, end=1)],
        "squeeze": [Job("sponge", squeeze=1, targets=to(Target.BUS)), Job("mover", origin=Origin.SPONGE)],
        "squeeze_seed": [
            Job("sponge", squeeze=1, targets=to(Target.SEEDS), length=SEED_BYTES),
            write_seed(Origin.SPONGE),
        ],
        "seed_load": [Job("mover", targets=to(Target.SEEDS), length=SEED_BYTES), write_seed(Origin.BUS)],
        "seed_store": [read_seed(Target.BUS), Job("mover", origin=Origin.SEEDS, length=SEED_BYTES)],
        "seed_decode": [
            read_seed(Target.UNPACKER),
            Job("unpacker", format=coding, origin=Origin.SEEDS, flags=0),
        ],
        "seed_encode": [Job("packer", format=coding, targets=to(Target.SEEDS)), write_seed(Origin.PACKER)],
        "compare": [
            Job("mover", targets=to(Target.EXPECTED), length=size),
            Job("packer", format=coding, targets=to(Target.ACTUAL)),
            Job("comparator", report=0),
        ],
        "select": [Job("comparator", report=1), Job("seeds", access=Access.SELECT)],
    }
