"""The switch through which units hand each other bytes, a 32-bit word at a time."""

from enum import IntEnum

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Signal

from litepqc.gateware.lib.logic import Value, all_of, any_of, choose, wire


class Origin(IntEnum):
    BUS = 0
    SEEDS = 1
    PACKER = 2
    SPONGE = 3


class Target(IntEnum):
    BUS = 0
    SEEDS = 1
    UNPACKER = 2
    SPONGE = 3
    EXPECTED = 4
    """The comparator's side that memory feeds."""
    ACTUAL = 5
    """The comparator's side that the packer feeds."""
    SAMPLER = 6
    """Only in a build without Keccak."""


ORIGINS = {
    Target.BUS: (Origin.SEEDS, Origin.PACKER, Origin.SPONGE),
    Target.SEEDS: (Origin.BUS, Origin.PACKER, Origin.SPONGE),
    Target.UNPACKER: (Origin.BUS, Origin.SEEDS),
    Target.SPONGE: (Origin.BUS, Origin.SEEDS, Origin.PACKER),
    Target.EXPECTED: (Origin.BUS,),
    Target.ACTUAL: (Origin.PACKER,),
    Target.SAMPLER: (Origin.BUS,),
}
"""Who can send to whom."""

TARGETS = ("targets", len(Target))
"""The field of a sender's job: one bit per Target."""
ORIGIN = ("origin", 2)
"""The field of a receiver's job."""


_WORD = [("data", 32), ("ragged", 2)]
"""`ragged` is the number of bytes in the last word if that is not whole, and otherwise 0."""


class Sender(stream.Endpoint):
    """A stream of words for every unit in `targets`. A word moves, with `fire`, when all of them are ready."""

    def __init__(self) -> None:
        super().__init__(_WORD, name="sender")
        self.targets = Signal(len(Target))
        self.fire = self.valid & self.ready


class Receiver(stream.Endpoint):
    """A stream of words from the unit `origin`.

    A word is offered only in the cycle in which it moves, so `ready` must not wait for `valid`.
    """

    def __init__(self) -> None:
        super().__init__(_WORD, name="receiver")
        self.origin = Signal(2)


class Switch(LiteXModule):
    """Connects a sender to its receivers when each side's current job names the other.

    Every unit takes its jobs in program order, so jobs that name each other come from the same command, and the
    oldest unfinished command can always proceed.
    """

    def __init__(self, senders: dict[Origin, Sender], receivers: dict[Target, Receiver]) -> None:
        def listens(target: Target, origin: Origin) -> Value:
            if target not in receivers or origin not in ORIGINS[target]:
                return None
            return receivers[target].ready & (receivers[target].origin == origin)

        for origin, sender in senders.items():
            links = [(target, link) for target in Target if (link := listens(target, origin)) is not None]
            self.comb += sender.ready.eq(all_of(~sender.targets[target] | link for target, link in links))

        for target, receiver in receivers.items():
            origins = [origin for origin in ORIGINS[target] if origin in senders]
            self.comb += receiver.valid.eq(
                any_of(
                    wire(self, senders[origin].fire) & senders[origin].targets[target] for origin in origins
                )
            )
            chosen = [senders[origin if origin in origins else origins[-1]] for origin in Origin]
            for name in ("data", "last", "ragged"):
                values = [getattr(sender, name) for sender in chosen]
                self.comb += getattr(receiver, name).eq(choose(receiver.origin, values))
