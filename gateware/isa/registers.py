"""The control and status registers."""

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRField, CSRStatus, CSRStorage
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourcePulse

PORT_WORDS = 16
"""How many words the port of a build without DMA takes or gives once it shows ready."""


def add_registers(module: LiteXModule, signature: int) -> None:
    """Give `module` the CSRs and events, with no logic behind them."""
    module.command = CSRStorage(32, description="Each write adds one word to the command queue.")
    module.status = CSRStatus(
        description="The state of the coprocessor.",
        fields=[
            CSRField("busy", description="Commands are queued or running, or a wipe is under way."),
            CSRField("flags", size=2, description="Set by a `load` that met an invalid coefficient."),
            CSRField("rejected", description="A `check` or the hint list failed in this `attempt`."),
            CSRField("fault", size=4, offset=4, description="Why the coprocessor stopped, or 0."),
            CSRField("port_ready", description=f"The port can take {PORT_WORDS} words (builds without DMA)."),
            CSRField("port_valid", description="The port holds a word to read (builds without DMA)."),
            CSRField(
                "checks", size=4, offset=12, description="Counts on from 0 at the last wipe, and wraps."
            ),
            CSRField("level", size=16, offset=16, description="Words in the command queue."),
        ],
    )
    module.control = CSRStorage(
        description="Write 1 to act.",
        fields=[
            CSRField("clear_flags", pulse=True, description="Zero `status.flags`."),
            CSRField(
                "reset",
                pulse=True,
                description="Drop all commands, clear the fault and the flags, select ring 0 and wipe.",
            ),
        ],
    )
    module.signature = CSRStatus(32, reset=signature, description="A checksum of the build's options.")

    module.ev = EventManager()
    module.ev.done = EventSourcePulse(description="A `notify` command was reached.")
    module.ev.fault = EventSourcePulse(description="The coprocessor stopped with a fault.")
    module.ev.finalize()
