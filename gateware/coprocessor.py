"""The coprocessor, whole."""

from migen import If, Signal

from litepqc.gateware import features
from litepqc.gateware.config import Config
from litepqc.gateware.control.dispatcher import Dispatcher
from litepqc.gateware.control.lists import Interleaver
from litepqc.gateware.control.profiler import Profiler
from litepqc.gateware.control.sequencer import Sequencer
from litepqc.gateware.datapath import Datapath
from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.isa.registers import Registers
from litepqc.gateware.lib.fanout import SpreadReset
from litepqc.gateware.lib.logic import all_of, register
from litepqc.gateware.lib.names import name_attributes
from litepqc.gateware.storage.memory import SlotMemory


class Coprocessor(Registers):
    """A vector machine whose registers are polynomials; see docs/architecture.md.

    It has the CSRs and events of `Registers`, and `bus`: a Wishbone master if the build has DMA, which uses
    bursts if `bursting`, and otherwise a slave of one word.
    """

    def __init__(self, config: Config, bursting: bool = True) -> None:
        features.check(config)
        super().__init__(config.signature)
        self.config = config

        # # #

        command, ring = Signal(64), Signal(max=max(2, len(config.rings)))
        # The units lie far from the decoder, and get their first job in a new ring five cycles on.
        self.datapath = datapath = SpreadReset()(Datapath(config, register(self, ring), bursting))
        geometry = datapath.multiplier.geometry(config)
        self.slots = SlotMemory(geometry, config.banks, datapath.reads, datapath.writes, config.block_ram)
        self.dispatcher = dispatcher = SpreadReset()(Dispatcher(config, datapath.units, command, ring))
        self.sequencer = sequencer = Sequencer(config, dispatcher, command, ring, datapath.list_words)
        self.bus = datapath.mover.bus

        wiped = [self.slots, *datapath.wiped, *([sequencer.fetcher.memory] if config.dma else [])]
        status, control = self.status.fields, self.control.fields
        stopped = sequencer.fault != Fault.NONE
        self.comb += [
            [part.reset_next.eq(sequencer.hold_next) for part in (datapath, dispatcher)],
            [part.wipe.eq(sequencer.wipe) for part in wiped],
            sequencer.clean.eq(all_of(part.clean for part in wiped)),
            sequencer.push.eq(self.command.re),
            sequencer.word.eq(self.command.storage),
            sequencer.restart.eq(control.reset),
            sequencer.unit_fault.eq(datapath.fault),
            status.busy.eq(sequencer.busy),
            status.fault.eq(sequencer.fault),
            status.level.eq(sequencer.level),
            self.ev.done.trigger.eq(sequencer.notify),
            self.ev.fault.trigger.eq(stopped & ~register(self, stopped)),
        ]
        self.sync += [
            status.flags.eq(status.flags | datapath.unpacker.flags),
            If(control.clear_flags | control.reset, status.flags.eq(0)),
        ]
        for name in ("datapath", "slots", "dispatcher", "sequencer"):
            name_attributes(getattr(self, name), "pqc" if name == "datapath" else f"pqc_{name}")
        if config.signers:
            self.comb += [
                [unit.attempt.eq(sequencer.attempt) for unit in (datapath.adder, datapath.hints)],
                datapath.hints.allowed.eq(dispatcher.decoder.operands["hints"]),
                status.rejected.eq(datapath.adder.rejected | datapath.hints.rejected),
                status.checks.eq(datapath.adder.checks),
            ]
        if config.profiling:
            others = {"cpu": (sequencer.push, 0), "wipe": (sequencer.hold, 0)}
            self.profiler = Profiler(dispatcher.activity | others)
        if config.dma:
            awaited = datapath.switch.awaits_mover
            self.interleaver = Interleaver(
                sequencer.fetcher, dispatcher.transfers, awaited, datapath.mover.job
            )
        else:
            self.comb += [
                status.port_ready.eq(datapath.mover.can_write),
                status.port_valid.eq(datapath.mover.can_read),
            ]
