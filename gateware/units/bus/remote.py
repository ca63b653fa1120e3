"""The mover's stand-in, in a core that is not on the bus's clock."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import If, Signal

from litepqc.gateware.isa.commands import FIELDS, Fault
from litepqc.gateware.lib.logic import register, wire
from litepqc.gateware.units.bus.mover import JOB
from litepqc.gateware.units.bus.switch import ORIGIN, TARGETS, Receiver, Sender, Target, word_layout
from litepqc.gateware.units.unit import Unit

TRANSFER = [("inward", 1), ("length", FIELDS["length"].bits), ("address", 32)]
"""What the real mover needs to know of a job."""

MOST_OPEN = 4
"""Jobs that it may have been sent, and has not yet given a receipt for."""

_ROUTE = [TARGETS, ORIGIN, ("inward", 1)]


class RemoteMover(LiteXModule):
    """To the rest of the core this is a `Mover`. It passes each job on, and routes that job's words.

    The way to the real mover and back takes about eight cycles. To hide them, the job after a load is passed on
    while that load's words are still coming, and a store gives way to the next job once its words have left.

    Attributes:
        transfers:            The jobs, for the real mover. There must be room for MOST_OPEN.
        receipt:              In. It has finished one.
        words_in, words_out:  What it has read, and what it is to write.
        clean:                In. It has been wiped, and so has all on the way to it.
        fault:                Always none. The real mover's faults are shown on the bus's side.
    """

    def __init__(self) -> None:
        self.job = job = stream.Endpoint(JOB)
        self.sender, self.receiver = sender, receiver = Sender(), Receiver()
        self.busy, self.working, self.fault = Signal(), Signal(), Signal(max=len(Fault))
        self.wipe, self.clean = Signal(), Signal()
        self.transfers, self.receipt = stream.Endpoint(TRANSFER), Signal()
        self.words_in = words_in = stream.Endpoint(word_layout(4))

        # # #

        # `route` holds the job whose words are passing, and `ahead` the one after it.
        self.ahead, self.route = ahead, route = stream.PipeValid(_ROUTE), Unit(_ROUTE)
        taken, is_inward = wire(self, job.valid & job.ready), wire(self, job.targets != 0)
        self.comb += [
            [end.valid.eq(taken) for end in (self.transfers, ahead.sink)],
            [end.inward.eq(is_inward) for end in (self.transfers, ahead.sink)],
            [self.transfers.length.eq(job.length), self.transfers.address.eq(job.address)],
            [ahead.sink.targets.eq(job.targets), ahead.sink.origin.eq(job.origin)],
            ahead.source.connect(route.job),
        ]

        # The switch's `ready` is on the core's longest paths, so it comes from a register. Its words have
        # come a long way too, and the LUT RAM that takes them has a long setup time.
        self.skid = skid = stream.Buffer(word_layout(4), pipe_valid=True, pipe_ready=True)
        self.words_out = skid.source
        sending, receiving = route.busy & route.current.inward, route.busy & ~route.current.inward
        self.comb += [
            words_in.connect(sender, omit={"valid", "ready"}),
            [sender.valid.eq(sending & words_in.valid), words_in.ready.eq(sending & sender.ready)],
            receiver.connect(skid.sink, omit={"ready"}),
            receiver.ready.eq(receiving & skid.sink.ready),
            [sender.targets.eq(route.current.targets), receiver.origin.eq(route.current.origin)],
            route.done.eq((sender.fire & sender.last) | (receiver.valid & receiver.last)),
            self.working.eq(sender.fire | receiver.valid),
        ]

        # The `Interleaver` starts a store or a comparison when a unit has a word for it. The last one's words
        # would pass for that, so no job is taken until they have gone and that has shown.
        self.open = open_jobs = Signal(max=MOST_OPEN + 1)
        self.alone = alone = Signal()
        routing = wire(self, taken | ahead.source.valid | route.busy)
        self.sync += [
            open_jobs.eq(open_jobs + taken - self.receipt),
            If(~routing, alone.eq(0)),
            If(taken, alone.eq(~is_inward | job.targets[Target.EXPECTED])),
        ]
        has_room = ~taken & ~ahead.source.valid & ~alone & (open_jobs != MOST_OPEN)
        self.comb += [
            job.ready.eq(register(self, has_room)),
            self.busy.eq((open_jobs != 0) | ahead.source.valid | route.busy),
        ]
