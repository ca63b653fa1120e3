"""The addresses at which the DMA finds the same memory as the CPU. Private to LitePQC.

The DMA refuses all others before they get to the bus, so it does not matter what the bus would do with them:
LiteX's either waits for ever, or answers after its time-out as if all were well.
"""

from collections.abc import Iterable
from typing import Any

from litepqc.gateware.lib.logic import any_of
from litepqc.gateware.units.bus.dma import PAGE_BYTES

_ADDRESSES = range(1 << 32)


def windows(soc: Any, bus: Any, write: bool) -> list[range]:
    """The bytes that a master on `bus`, which is `soc.bus` or `soc.dma_bus`, may read or write."""
    # A region without a slave is a name for the linker, or memory inside the CPU. Only the CPU's DMA port can
    # lead there, as it does to DRAM.
    through_cpu = bus is not soc.bus and hasattr(getattr(soc, "cpu", None), "dma_bus")
    regions = {name: r for name, r in soc.bus.regions.items() if through_cpu or name in soc.bus.slaves}
    if write:
        # LiteX's ROM acknowledges a write and ignores it, and its CSRs ignore the byte selects.
        regions = {name: r for name, r in regions.items() if "w" in r.mode and name != "csr"}
    spans = [_overlap(_span(region), _ADDRESSES) for region in regions.values()]
    if bus is not soc.bus:
        spans = [_overlap(span, _span(bus.regions[name])) for span in spans for name in bus.slaves]
    return _joined(span for span in spans if span)


def contains(spans: Iterable[range], first: Any, last: Any) -> Any:
    """Logic for whether the byte addresses `first` through `last` lie within one of `spans`."""

    def within(span: range) -> Any:
        # Only the bits from `low` up to `high` need more than a test for equality.
        bounds = span.start | span.stop
        low, high = (bounds & -bounds).bit_length() - 1, (span.start ^ span[-1]).bit_length()
        inside = (first >> high == span.start >> high) & (last >> high == span.start >> high)
        mask = (1 << high) - 1
        if span.start & mask:
            inside &= first[low:high] >= (span.start & mask) >> low
        if span.stop & mask:
            inside &= last[low:high] < (span.stop & mask) >> low
        return inside

    return any_of(within(span) for span in spans)


def _span(region: Any) -> range:
    return range(region.origin, region.origin + region.size) if region.decode else _ADDRESSES


def _overlap(a: range, b: range) -> range:
    return range(max(a.start, b.start), min(a.stop, b.stop))


def _joined(spans: Iterable[range]) -> list[range]:
    """A buffer may run on from one memory into the next, provided that no burst does."""
    joined: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        before = joined[-1] if joined else range(0)
        if span.start in before or (before and span.start == before.stop and span.start % PAGE_BYTES == 0):
            joined[-1] = range(before.start, max(before.stop, span.stop))
        else:
            joined.append(span)
    return joined
