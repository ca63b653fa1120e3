"""The coprocessor without its CSRs."""

from litex.gen import LiteXModule
from migen import If, Signal

from litepqc.gateware import features
from litepqc.gateware.config import Config
from litepqc.gateware.control.dispatcher import Dispatcher
from litepqc.gateware.control.lists import Interleaver
from litepqc.gateware.control.sequencer import Sequencer
from litepqc.gateware.datapath import Datapath
from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.lib.fanout import SpreadReset
from litepqc.gateware.lib.logic import Value, all_of, register
from litepqc.gateware.lib.names import name_attributes
from litepqc.gateware.storage.memory import SlotMemory


class Core(LiteXModule):
    """A vector machine whose registers are polynomials; see docs/architecture.md.

    Parameters:
        bursting:   Whether its DMA uses bursts.
        own_clock:  Leave out the command queue and the mover, which `crossing` then has on the bus's clock.
                    Also pipeline the longest paths, which costs cycles and so pays only on a faster clock.

    Attributes:
        push, word:    In. Add this word to the command queue.
        restart:       In. Drop all commands, clear the fault and the flags, select ring 0 and wipe.
        clear_flags:   In. Zero the flags.
        notify:        A pulse when a `notify` command is reached.
        status:        The value of each field of the `status` register that this build has, by its name.
        activity:      For the profiler: whether each part is working, and whether it has a job.
        held:          The units are in reset, for a wipe.

    With `own_clock` there are also:
        takes:          The sequencer takes a word in this cycle. Only then may one be pushed.
        raised:         A pulse of each flag that is being set.
        outside_fault:  In. Stop as for a unit's fault.
    """

    def __init__(self, config: Config, bursting: bool = True, own_clock: bool = False) -> None:
        features.check(config)
        command, ring = Signal(64), Signal(max=max(2, len(config.rings)))
        # `ring` is registered again because the units lie far from the decoder. The delay is safe, since their first
        # job in a new ring comes five cycles after it changes.
        self.datapath = datapath = SpreadReset()(Datapath(config, register(self, ring), bursting, own_clock))
        geometry = datapath.multiplier.geometry(config)
        self.slots = SlotMemory(geometry, config.banks, datapath.reads, datapath.writes, config.block_ram)
        self.dispatcher = dispatcher = SpreadReset()(
            Dispatcher(config, datapath.units, command, ring, own_clock)
        )
        queue_words = 0 if own_clock else config.queue_words
        self.sequencer = sequencer = Sequencer(
            config, queue_words, dispatcher, command, ring, datapath.list_words
        )

        self.push, self.word, self.restart = sequencer.push, sequencer.word, sequencer.restart
        self.clear_flags = Signal()
        self.notify = sequencer.notify
        self.status: dict[str, Value] = {
            "busy": sequencer.busy,
            "fault": sequencer.fault,
            "level": sequencer.level,
        }
        self.activity = dispatcher.activity | {"cpu": (sequencer.push, 0), "wipe": (sequencer.hold, 0)}
        self.held = sequencer.hold

        # # #

        self.comb += sequencer.unit_fault.eq(datapath.fault)
        if own_clock:
            self.takes, self.raised = sequencer.queue.sink.ready, datapath.unpacker.flags
            self.outside_fault = Signal.like(sequencer.fault)
            self.comb += If(self.outside_fault != Fault.NONE, sequencer.unit_fault.eq(self.outside_fault))
        self._connect_wipe(config)
        self._collect_flags()
        if config.signers:
            self._connect_attempts()
        if config.dma:
            awaited = datapath.switch.awaits_mover
            self.interleaver = Interleaver(
                sequencer.fetcher, dispatcher.transfers, awaited, datapath.mover.job
            )
        for name in ("datapath", "slots", "dispatcher", "sequencer"):
            name_attributes(getattr(self, name), "pqc" if name == "datapath" else f"pqc_{name}")

    def _connect_wipe(self, config: Config) -> None:
        """The sequencer resets every register of the units, and then has every memory sweep itself."""
        sequencer = self.sequencer
        memories = [
            self.slots,
            *self.datapath.wiped,
            *([sequencer.fetcher.queue.memory] if config.dma else []),
        ]
        self.comb += [
            [part.reset_next.eq(sequencer.hold_next) for part in (self.datapath, self.dispatcher)],
            [memory.wipe.eq(sequencer.wipe) for memory in memories],
            sequencer.clean.eq(all_of(memory.clean for memory in memories)),
        ]

    def _collect_flags(self) -> None:
        """Keep the unpacker's flags for invalid input, so that the CPU can read them after an operation's wipe."""
        raised = self.datapath.unpacker.flags
        self.status["flags"] = flags = Signal.like(raised)
        self.sync += [flags.eq(flags | raised), If(self.clear_flags | self.restart, flags.eq(0))]

    def _connect_attempts(self) -> None:
        """Either the adder's check of a norm or the hint list may reject an attempt at a signature."""
        adder, hints = self.datapath.adder, self.datapath.hints
        self.comb += [
            [unit.attempt.eq(self.sequencer.attempt) for unit in (adder, hints)],
            hints.allowed.eq(self.dispatcher.decoder.operands["hints"]),
        ]
        self.status |= {"rejected": adder.rejected | hints.rejected, "checks": adder.checks}
