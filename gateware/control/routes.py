"""Which jobs each command becomes."""

from typing import Any

from litepqc.gateware.units.bus.switch import Origin, Target
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.gateware.units.seeds import Access
from litepqc.model.schemes.base import SEED_BYTES

Jobs = dict[str, dict[str, Any]]
"""For each unit that takes part, the fields of its job. One that is left out is the command's operand of that
name if there is such an operand, and otherwise zero. "if" is a condition on the job."""


def routes(operands: dict[str, Any], coding: Any, distribution: Any, size: Any, fed: Any) -> dict[str, Jobs]:
    """`coding` and `distribution` are positions in the build's lists, and `size` is the coding's in bytes.

    `fed` is how many bytes the CPU feeds to the sampler, or None if Keccak does.
    """
    bus, seeds, unpacker, sponge, expected, actual, sampler = (1 << target for target in Target)
    also_hashed = operands["absorb"] << Target.SPONGE
    read_seed = {"access": Access.READ}
    write_seed = {"access": Access.WRITE}
    bits = {"sponge": {"feed": 1}} if fed is None else {"mover": {"targets": sampler, "length": fed}}
    return {
        **{operation.name.lower(): {"multiplier": {"operation": operation}} for operation in Operation},
        "add": {"adder": {"subtract": 0}},
        "sub": {"adder": {"subtract": 1}},
        "load": {
            "mover": {"targets": unpacker | also_hashed, "length": size},
            "unpacker": {"format": coding, "origin": Origin.BUS},
            "sponge": {"if": operands["absorb"], "gather": 1, "origin": Origin.BUS},
        },
        "store": {
            "packer": {"format": coding, "targets": bus | also_hashed},
            "mover": {"origin": Origin.PACKER, "length": size},
            "sponge": {"if": operands["absorb"], "gather": 1, "origin": Origin.PACKER},
        },
        "sample": {**bits, "sampler": {"format": distribution}},
        "hash_begin": {"sponge": {"begin": 1}},
        "absorb": {"mover": {"targets": sponge}, "sponge": {"gather": 1, "origin": Origin.BUS}},
        "absorb_seed": {
            "seeds": {**read_seed, "targets": sponge},
            "sponge": {"gather": 1, "origin": Origin.SEEDS},
        },
        "hash_end": {"sponge": {"end": 1}},
        "hash_seed": {
            "seeds": {**read_seed, "targets": sponge},
            "sponge": {"begin": 1, "gather": 1, "origin": Origin.SEEDS, "end": 1},
        },
        "squeeze": {"sponge": {"squeeze": 1, "targets": bus}, "mover": {"origin": Origin.SPONGE}},
        "squeeze_seed": {
            "sponge": {"squeeze": 1, "targets": seeds, "length": SEED_BYTES},
            "seeds": {**write_seed, "origin": Origin.SPONGE},
        },
        "seed_load": {
            "mover": {"targets": seeds, "length": SEED_BYTES},
            "seeds": {**write_seed, "origin": Origin.BUS},
        },
        "seed_store": {
            "seeds": {**read_seed, "targets": bus},
            "mover": {"origin": Origin.SEEDS, "length": SEED_BYTES},
        },
        "seed_decode": {
            "seeds": {**read_seed, "targets": unpacker},
            "unpacker": {"format": coding, "origin": Origin.SEEDS, "flags": 0},
        },
        "seed_encode": {
            "packer": {"format": coding, "targets": seeds},
            "seeds": {**write_seed, "origin": Origin.PACKER},
        },
        "compare": {
            "mover": {"targets": expected, "length": size},
            "packer": {"format": coding, "targets": actual},
            "comparator": {"report": 0},
        },
        "select": {"comparator": {"report": 1}, "seeds": {"access": Access.SELECT}},
    }
