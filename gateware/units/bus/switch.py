"""The switch through which units hand each other bytes, a word of 4 or 8 at a time."""

from enum import IntEnum

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Signal

from litepqc.gateware.lib.logic import all_of, any_of, choose, wire


class Origin(IntEnum):
    BUS = 0
    SEEDS = 1
    PACKER = 2
    SPONGE = 3
    HINTS = 4
    SECOND_SPONGE = 5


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
    LIST = 7
    """The words of a command list, on their way to the sequencer."""
    HINTS = 8
    SECOND_SPONGE = 9


_SPONGES = (Origin.SPONGE, Origin.SECOND_SPONGE)

ORIGINS = {
    Target.BUS: (Origin.SEEDS, Origin.PACKER, *_SPONGES, Origin.HINTS),
    Target.SEEDS: (Origin.BUS, Origin.PACKER, *_SPONGES),
    Target.UNPACKER: (Origin.BUS, Origin.SEEDS),
    Target.SPONGE: (Origin.BUS, Origin.SEEDS, Origin.PACKER),
    Target.SECOND_SPONGE: (Origin.BUS, Origin.SEEDS, Origin.PACKER),
    Target.EXPECTED: (Origin.BUS,),
    Target.ACTUAL: (Origin.PACKER,),
    Target.SAMPLER: (Origin.BUS,),
    Target.LIST: (Origin.BUS,),
    Target.HINTS: (Origin.BUS, Origin.PACKER),
}
"""Who can send to whom."""

SIGNING_ORIGINS = ORIGINS | {Target.UNPACKER: (*ORIGINS[Target.UNPACKER], *_SPONGES, Origin.HINTS)}
"""The same in a build that signs."""

TARGETS = ("targets", len(Target))
"""The field of a sender's job: one bit per Target."""
ORIGIN = ("origin", 3)
"""The field of a receiver's job."""


def offset_bits(word_bytes: int) -> int:
    """Bits in a byte's place within a word."""
    return word_bytes.bit_length() - 1


def word_layout(word_bytes: int) -> list[tuple[str, int]]:
    """`ragged` is the number of bytes in the last word if that is not whole, and otherwise 0."""
    return [("data", 8 * word_bytes), ("ragged", offset_bits(word_bytes))]


class Sender(stream.Endpoint):
    """A stream of words for every unit in `targets`. A word moves, with `fire`, when all of them are ready."""

    def __init__(self, word_bytes: int = 4) -> None:
        super().__init__(word_layout(word_bytes), name="sender")
        self.targets = Signal(len(Target))
        self.fire = self.valid & self.ready


class Receiver(stream.Endpoint):
    """A stream of words from the unit `origin`.

    A word is offered only in the cycle in which it moves, so `ready` must not wait for `valid`.
    """

    def __init__(self, word_bytes: int = 4) -> None:
        super().__init__(word_layout(word_bytes), name="receiver")
        self.origin = Signal(max=len(Origin))


class Switch(LiteXModule):
    """Connects a sender to its receivers when each side's current job names the other.

    Every unit takes its jobs in program order, so jobs that name each other come from the same command, and the
    oldest unfinished command can always proceed.

    Attributes:
        awaits_mover:  A sender has a word that only a job of the mover can take, or can give a partner to.
    """

    def __init__(
        self,
        senders: dict[Origin, Sender],
        receivers: dict[Target, Receiver],
        origins: dict[Target, tuple[Origin, ...]],
    ) -> None:
        self.awaits_mover = Signal()

        # # #

        self.sync += self.awaits_mover.eq(
            any_of(s.valid & (s.targets[Target.BUS] | s.targets[Target.ACTUAL]) for s in senders.values())
        )
        # A job never names what the build lacks, so the bits that only that would need are not looked at.
        named = {
            target: receiver.origin[: max(senders).bit_length()] for target, receiver in receivers.items()
        }

        for origin, sender in senders.items():
            self.comb += sender.ready.eq(
                all_of(
                    ~sender.targets[target] | (receiver.ready & (named[target] == origin))
                    for target, receiver in receivers.items()
                    if origin in origins[target]
                )
            )

        for target, receiver in receivers.items():
            present = [origin for origin in origins[target] if origin in senders]
            self.comb += receiver.valid.eq(
                any_of(
                    wire(self, senders[origin].fire) & senders[origin].targets[target] for origin in present
                )
            )
            chosen = [senders[o if o in present else present[-1]] for o in Origin if o <= max(present)]
            for name in ("data", "last", "ragged"):
                values = [getattr(sender, name) for sender in chosen]
                self.comb += getattr(receiver, name).eq(choose(named[target], values))
