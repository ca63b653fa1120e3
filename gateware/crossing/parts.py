"""The two ways in which anything but a single bit passes between the clocks: a handshake and a FIFO.

Neither obeys a clock domain's reset. That would stop one end while the other runs on, and a FIFO whose pointer
jumps hands out words that nobody wrote. A `Handshake` stops both ends first, and only then is a `Channel` cleared.
"""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import ClockDomainsRenamer, If, Module, Mux, ResetInserter, Signal
from migen.fhdl.decorators import ModuleTransformer
from migen.fhdl.tools import list_targets
from migen.genlib.cdc import MultiReg

from litepqc.gateware.lib.logic import Value
from litepqc.gateware.units.unit import Layout


class IgnoreDomainResets(ModuleTransformer):
    """Leaves a module's registers with no resets but those that it has inserted itself."""

    def transform_fragment(self, instance: Module, fragment: Value) -> None:
        for signal in list_targets(list(fragment.sync.values())):
            signal.reset_less = True


class Flag(LiteXModule):
    """`seen` follows the bit `value`, one cycle of `sender` and two or three of `receiver` later."""

    def __init__(self, sender: str, receiver: str) -> None:
        self.value, self.seen = Signal(), Signal()

        # # #

        self.sent = Signal(reset_less=True)  # A synchroniser could catch a glitch of anything but a register.
        sync = getattr(self.sync, sender)
        sync += self.sent.eq(self.value)
        self.specials += MultiReg(self.sent, self.seen, receiver)


class Handshake(LiteXModule):
    """One clock domain asks another to stand still, in four phases, so that no request is too short to be seen.

    In the domain `asker`:
        want:      In. Hold it at least until `granted`.
        asking:    The request is out.
        granted:   The other domain sees `asked`, and will until `want` falls.

    In the domain `answerer`:
        asked:     The request has arrived.
        ready:     In. It may be granted.
        answered:  It has been. This falls a cycle after `asked`.
    """

    def __init__(self, asker: str, answerer: str) -> None:
        self.want, self.granted, self.ready = Signal(), Signal(), Signal(reset=1)
        self.request, self.answer = request, answer = Flag(asker, answerer), Flag(answerer, asker)
        self.asking, self.asked, self.answered = request.sent, request.seen, answer.sent

        # # #

        self.comb += [
            request.value.eq(Mux(self.asking == answer.seen, self.want, self.asking)),
            answer.value.eq(self.asked & (self.answered | self.ready)),
            self.granted.eq(self.asking & answer.seen),
        ]


@IgnoreDomainResets()
class Channel(LiteXModule):
    """LiteX's `AsyncFIFO`, from `sink` in the domain `writer` to `source` in the domain `reader`.

    Parameters:
        buffered:  Whether `source` comes straight from registers, which costs a cycle.
        secret:    Whether `clear_sink` also overwrites every entry with zeros.

    Attributes:
        clear_sink, clear_source:  In, each in the domain of its end. Together they empty it. Meanwhile, either
                                   end may show any `valid` or `ready`.
        clean:                     If `secret`: `clear_sink` has done its work, after about `depth` cycles.
    """

    def __init__(
        self,
        layout: Layout,
        depth: int,
        writer: str,
        reader: str,
        buffered: bool = False,
        secret: bool = False,
    ) -> None:
        fifo = ResetInserter(["write", "read"])(stream.AsyncFIFO(layout, depth, buffered))
        self.fifo = ClockDomainsRenamer({"write": writer, "read": reader})(fifo)
        self.sink, self.source = stream.Endpoint(layout), fifo.source
        self.clear_sink, self.clear_source, self.clean = Signal(), fifo.reset_read, Signal()

        # # #

        self.comb += [self.sink.connect(fifo.sink), fifo.reset_write.eq(self.clear_sink)]
        if secret:
            self._sweep(depth, writer)

    def _sweep(self, depth: int, writer: str) -> None:
        """Rewind the write pointer, fill the FIFO with zeros, and rewind it again."""
        fifo = self.fifo
        rewound, zeros = Signal(), Signal(max=depth + 1)
        sweeping = rewound & (zeros != depth)
        self.comb += If(
            self.clear_sink,
            fifo.sink.valid.eq(1),
            # One by one: where LiteX gives each signal its own block, a concatenation would drive them from both.
            [field.eq(0) for field in fifo.sink.payload.flatten()],
            fifo.sink.last.eq(0),
            fifo.reset_write.eq(~sweeping),
        )
        sync = getattr(self.sync, writer)
        sync += [
            rewound.eq(self.clear_sink),
            If(sweeping & fifo.sink.ready, zeros.eq(zeros + 1)),
            self.clean.eq(zeros == depth),
            If(~self.clear_sink, zeros.eq(0), self.clean.eq(0)),
        ]
