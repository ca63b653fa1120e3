"""The coprocessor with its CSRs."""

from litex.gen import LiteXModule

from litepqc.gateware.config import Config
from litepqc.gateware.control.profiler import Profiler
from litepqc.gateware.core import Core
from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.isa.registers import add_registers
from litepqc.gateware.lib.logic import register


class Coprocessor(LiteXModule):
    """The front end: a `Core` behind the CSRs and events of `add_registers`. `bus` is the core's."""

    def __init__(self, config: Config, bursting: bool = True) -> None:
        self.config = config
        add_registers(self, config.signature)
        self.core = core = Core(config, bursting)
        self.bus = core.bus

        # # #

        stopped = core.status["fault"] != Fault.NONE
        self.comb += [
            core.push.eq(self.command.re),
            core.word.eq(self.command.storage),
            core.restart.eq(self.control.fields.reset),
            core.clear_flags.eq(self.control.fields.clear_flags),
            [getattr(self.status.fields, name).eq(value) for name, value in core.status.items()],
            self.ev.done.trigger.eq(core.notify),
            self.ev.fault.trigger.eq(stopped & ~register(self, stopped)),
        ]
        if config.profiling:
            self.profiler = Profiler(core.activity)
