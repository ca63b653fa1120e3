"""Which CPUs can share memory with the DMA. Private to LitePQC.

The driver calls LiteX's `flush_cpu_dcache()` after the DMA has written. That is enough only if the CPU has no
data cache, or one that writes through and that this function really empties. The lists follow the `core.py` and
`system.h` of each CPU in LiteX. Those that are missing have a cache that the function leaves alone (Minerva, CVA6,
CVA5, Microwatt, BlackParrot, VexiiRiscv), a cache that writes back (NaxRiscv, OpenC906, Zynq), memory of their
own (EOS S3, Gowin's), or are not known well enough.
"""

from typing import Any

from litex.soc.cores.cpu import CPUNone

_WITHOUT_DATA_CACHE = frozenset(
    {"cortex_m1", "cortex_m3", "cv32e40p", "cv32e41p", "fazyrv", "femtorv", "firev", "ibex", "kianv"}
    | {"picorv32", "sentinel", "serv", "urv"}
)
_WRITING_THROUGH = frozenset({"vexriscv"})  # VexRiscv SMP goes by this name too.


def obstacle(cpu: Any) -> str | None:
    """Why `cpu` and a DMA might see different bytes, or None if they cannot."""
    if cpu is None or isinstance(cpu, CPUNone) or hasattr(cpu, "dma_bus"):
        return None  # A `dma_bus` goes through the CPU's own caches.
    if int(getattr(cpu, "cpu_count", 1)) > 1:
        return (
            f"{cpu.name} has several cores and no coherent DMA port, and a core can flush only its own cache"
        )
    if cpu.name not in _WITHOUT_DATA_CACHE | _WRITING_THROUGH:
        return (
            f"{cpu.name} has no coherent DMA port, and its data cache is not known to stay in step with a DMA"
        )
    return None
