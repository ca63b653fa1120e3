"""Jobs that may start before the one that they wait for has finished.

The lightweight paper's design samples, multiplies and adds at the same time, and its build here does too. Each
of these units goes through its rows in order, and at a pace that is known, so a follower that starts far enough
behind its leader can never reach a row too soon:

| Leader     | Its pace                     | Follower   | Its pace                  | Starts when the leader is |
| sampler    | A row in 4 cycles, or better | multiplier | A row of b in 4 cycles    | `ahead`                   |
| multiplier | Through in under n cycles    | adder      | All rows in n, at best    | `ending`                  |

The multiplier reads all of a in every round, in descending order. So it may not follow the writer of a, and
nothing that follows it may write a or b.
"""

from typing import NamedTuple

from litex.gen import LiteXModule

from litepqc.gateware.config import Config
from litepqc.gateware.lib.logic import Value


class Link(NamedTuple):
    """`safe` is high when the follower's next job can start behind the job that unit `leader` is running."""

    leader: str
    safe: Value


def links(config: Config, units: dict[str, LiteXModule]) -> dict[str, Link]:
    """By the follower's name. Only the LFSR never keeps a sampler waiting, and `packed` could overtake it."""
    if not config.insecure_lfsr or config.multiplier != "schoolbook" or config.schoolbook == "packed":
        return {}
    sampler, multiplier, adder = units["sampler"], units["multiplier"], units["adder"]
    spares_factors = (adder.job.d != multiplier.held["a"]) & (adder.job.d != multiplier.held["b"])
    return {
        "multiplier": Link("sampler", sampler.ahead & (multiplier.job.a != sampler.current.d)),
        "adder": Link("multiplier", multiplier.ending & spares_factors),
    }
