"""The sequencer: from the command queue to the dispatcher, and the wipe."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import FSM, If, NextState, ResetInserter, Signal

from litepqc.gateware import features
from litepqc.gateware.config import Config
from litepqc.gateware.control.dispatcher import Dispatcher
from litepqc.gateware.isa.commands import OPCODE, Fault
from litepqc.gateware.lib.logic import any_of, register, wire


class Sequencer(LiteXModule):
    """Issues the queued commands in order, one in three cycles, and runs the three that wait for all before them.

    | State  | Does                                                                                |
    | FETCH  | Takes a command's first word. The command before it is issued in this cycle.        |
    | SECOND | Takes its second word, if it has one.                                               |
    | DECODE | Gives the decoder its cycle.                                                        |
    | CHECK  | Waits for room in the units' queues, or for `ring`, `wipe` and `notify` until idle. |
    | HOLD   | Puts the units in reset.                                                            |
    | WIPE   | Sweeps the memories.                                                                |

    A wipe holds the units in reset (`hold`, a cycle after `hold_next`) and, once their registers are zero, sweeps
    the memories (`wipe`) until they are `clean`. One follows every reset. A fault, the decoder's or `unit_fault`,
    empties the queue, wipes, and ignores all commands until `restart`.
    """

    def __init__(self, config: Config, dispatcher: Dispatcher, command: Signal, ring: Signal) -> None:
        self.push = Signal()
        self.word = Signal(32)
        self.level = Signal(max=config.queue_words + 2)
        self.busy = Signal()
        self.restart = Signal()
        self.notify = Signal()
        self.fault = Signal(max=len(Fault))
        self.unit_fault = Signal(max=len(Fault))
        self.hold = Signal(reset=1)
        self.hold_next = Signal()
        self.wipe = Signal()
        self.clean = Signal()

        # # #

        self.queue = queue = ResetInserter()(
            stream.SyncFIFO([("data", 32)], config.queue_words, buffered=True)
        )
        stopped = wire(self, self.fault != Fault.NONE)
        self.comb += [
            queue.sink.valid.eq(self.push),
            queue.sink.data.eq(self.word),
            queue.reset.eq(stopped | self.restart),
            self.level.eq(queue.level),
        ]

        decoder, head = dispatcher.decoder, queue.source
        is_ring, is_wipe, is_notify = (
            register(self, decoder.is_any(name)) for name in ("ring", "wipe", "notify")
        )
        is_long = any_of(
            head.data[: OPCODE.bits] == c.opcode for c in features.commands(config) if c.words == 2
        )
        idle = register(self, dispatcher.idle & ~dispatcher.issue)
        refused, passed, cleared = Signal(), Signal(), Signal()

        self.fsm = fsm = ResetInserter()(FSM(reset_state="HOLD"))
        fsm.act("HOLD", If(self.hold & ~self.wipe, NextState("WIPE")))
        fsm.act("WIPE", If(self.wipe & self.clean, NextState("FETCH")))
        fsm.act(
            "FETCH",
            head.ready.eq(1),
            If(head.valid & ~stopped, If(is_long, NextState("SECOND")).Else(NextState("DECODE"))),
        )
        fsm.act("SECOND", head.ready.eq(1), If(head.valid, NextState("DECODE")))
        fsm.act("DECODE", NextState("CHECK"))
        fsm.act(
            "CHECK",
            If(decoder.fault != Fault.NONE, refused.eq(1))
            .Elif(
                is_ring | is_wipe | is_notify,
                passed.eq(idle),
                If(idle, If(is_wipe, NextState("HOLD")).Else(NextState("FETCH"))),
            )
            .Elif(dispatcher.room, cleared.eq(1), NextState("FETCH")),
        )

        cause = Signal(len(self.fault))
        self.comb += [
            # Until the units are held, their faults may date from before a restart.
            If(~fsm.reset & ~fsm.ongoing("HOLD"), cause.eq(self.unit_fault)),
            If(self.push & ~queue.sink.ready, cause.eq(Fault.OVERFLOW)),
            If(refused, cause.eq(decoder.fault)),
            fsm.reset.eq(register(self, self.restart | (~stopped & (cause != Fault.NONE)))),
            self.hold_next.eq(fsm.ongoing("HOLD") | fsm.ongoing("WIPE")),
            self.notify.eq(passed & is_notify),
            self.busy.eq(
                self.push
                | self.restart
                | fsm.reset
                | self.hold
                | (queue.level != 0)
                | ~fsm.ongoing("FETCH")
                | dispatcher.issue
                | ~idle
            ),
        ]
        self.sync += [
            If(fsm.ongoing("FETCH"), command[:32].eq(head.data)),
            If(fsm.ongoing("SECOND"), command[32:].eq(head.data)),
            If(passed & is_ring, ring.eq(decoder.operands["ring"])),
            dispatcher.issue.eq(cleared),
            self.hold.eq(self.hold_next),
            self.wipe.eq(fsm.ongoing("WIPE")),
            If(~stopped, self.fault.eq(cause)),
            If(self.restart, self.fault.eq(Fault.NONE), ring.eq(0)),
        ]
