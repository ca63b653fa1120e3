"""Memories that can be wiped, and the polynomial slots built from them."""

from litex.gen import LiteXModule
from migen import Cat, Constant, If, Memory, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from litepqc.gateware.lib.arithmetic.pipeline import later, stage
from litepqc.gateware.lib.fanout import copies
from litepqc.gateware.lib.logic import Value, all_of, any_of, choose, wire
from litepqc.gateware.storage.ports import Geometry, Port, write_delay


class WipedMemory(LiteXModule):
    """A memory with one write port and one read port that sweeps itself while `wipe` is high.

    The sweep writes `write_data`, which the owner holds at zero, and raises `clean` when it is through. It
    covers every address made of bits that were set in some address written since the last sweep, so a memory
    that was used only in part takes only that part's time. That record outlives any reset.

    Parameters:
        async_read:  Whether `read_data` follows `read_address` at once, or a cycle later.
        block_ram:   Whether it may be in block RAM, or must be in LUT RAM.
        whole:       Sweep all of it every time, since its addresses depend on data.
    """

    def __init__(
        self, width: int, depth: int, async_read: bool = False, block_ram: bool = True, whole: bool = False
    ) -> None:
        self.write = Signal()
        self.write_address = Signal(max=depth)
        self.write_data = Signal(width)
        self.read_address = Signal(max=depth)
        self.read_data = Signal(width)
        self.wipe = Signal()
        self.clean = Signal(reset_less=True)

        # # #

        bits = len(self.write_address)
        written = Signal(bits, reset=(1 << bits) - 1, reset_less=True)
        used = Constant((1 << bits) - 1) if whole else written
        cursor = Signal(bits, reset_less=True)
        self.sync += If(
            self.wipe,
            cursor.eq((cursor - used) & used),
            If(cursor == used, self.clean.eq(1), written.eq(0), cursor.eq(0)),
        ).Else(
            cursor.eq(0),
            self.clean.eq(0),
            If(self.write, written.eq(written | self.write_address)),
        )

        storage = Memory(width, depth)
        if not block_ram:
            storage.attr = {("ram_style", "distributed")}
        # LUT RAM has no register of its own, so the cycle of a read can as well be spent before it, where the
        # addresses have far to go. Writes then wait a cycle too, and from outside nothing has changed.
        ahead = int(not block_ram and not async_read)
        writer = storage.get_port(write_capable=True, mode=READ_FIRST)
        reader = storage.get_port(async_read=async_read or not block_ram, mode=READ_FIRST)
        self.specials += storage, writer, reader
        self.comb += [
            writer.we.eq(later(self, self.write | self.wipe, ahead)),
            writer.adr.eq(later(self, Mux(self.wipe, cursor, self.write_address), ahead)),
            writer.dat_w.eq(later(self, self.write_data, ahead)),
            reader.adr.eq(later(self, self.read_address, ahead)),
            self.read_data.eq(reader.dat_r),
        ]


class SlotMemory(LiteXModule):
    """The polynomial slots, dealt out to `banks` memories: slot s is in bank s mod `banks`.

    In each cycle a bank serves one read and one write, and gives each to the earliest port in `reads` or
    `writes` that asks. While `wipe` is high no port may ask, and all banks are swept at once with the data of
    the last write port, which must be zero then.
    """

    def __init__(
        self, geometry: Geometry, banks: int, reads: list[Port], writes: list[Port], block_ram: bool = True
    ) -> None:
        self.wipe = Signal()
        self.clean = Signal()

        # # #

        bank_bits = banks.bit_length() - 1
        bank = {port: port.slot[:bank_bits] if bank_bits else wire(self, 0, 1) for port in reads + writes}
        address = {port: wire(self, Cat(port.row, port.slot >> bank_bits)) for port in reads + writes}
        for ports in (reads, writes):
            for i, port in enumerate(ports):
                self.comb += port.ready.eq(~any_of(p.valid & (bank[p] == bank[port]) for p in ports[:i]))

        def winner(ports: list[Port], index: int) -> Signal:
            choice = Signal(max=max(2, len(ports)), reset=len(ports) - 1)
            for i, port in reversed(list(enumerate(ports[:-1]))):
                self.comb += If(port.valid & (bank[port] == index), choice.eq(i))
            return choice

        depth = geometry.rows * geometry.slots // banks
        self.banks = [
            WipedMemory(geometry.row * geometry.width, depth, block_ram=block_ram) for _ in range(banks)
        ]
        self.submodules += self.banks

        # A register between the arbiter and the wide multiplexer keeps that to one LUT a bit, and quick.
        def waited(value: Value) -> Value:
            return later(self, value, write_delay(banks))

        write_addresses = [waited(address[port]) for port in writes]
        write_data = [waited(port.data) for port in writes]
        for index, memory in enumerate(self.banks):
            reader, writer = winner(reads, index), winner(writes, index)
            for_address, for_data = self._copies(writer) if write_delay(banks) else (writer, writer)
            self.comb += [
                memory.read_address.eq(choose(reader, [address[port] for port in reads])),
                memory.write.eq(waited(any_of(port.valid & (bank[port] == index) for port in writes))),
                memory.write_address.eq(choose(for_address, write_addresses)),
                memory.write_data.eq(choose(for_data, write_data)),
                memory.wipe.eq(waited(self.wipe)),
            ]
        for port in reads:
            row = choose(stage(self, bank[port]), [memory.read_data for memory in self.banks])
            self.comb += port.data.eq(stage(self, row, len(port.data)))
        self.comb += self.clean.eq(all_of(memory.clean for memory in self.banks))

    def _copies(self, choice: Signal) -> list[Signal]:
        """`choice` a cycle later, twice: the address goes to every block of a bank, and needs a net of its own."""
        bits = [copies(self, bit, 2, reset=choice.reset.value >> i & 1) for i, bit in enumerate(choice)]
        return [wire(self, Cat(copy)) for copy in zip(*bits, strict=True)]
