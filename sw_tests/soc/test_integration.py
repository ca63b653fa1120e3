"""What add_litepqc decides for each kind of SoC, and what the DMA then does on LiteX's own interconnects."""

import random
import sys
from types import SimpleNamespace

import pytest
from litedram.common import LiteDRAMNativePort
from litedram.modules import MT48LC16M16
from litedram.phy.model import SDRAMPHYModel
from litex.build.sim import SimPlatform
from litex.soc.cores import cpu
from litex.soc.integration.soc import SoCBusHandler, SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import axi, wishbone
from migen import Module, Signal, passive, run_simulation

from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.units.bus.dma import Dma
from litepqc.soc import add_litepqc, profiles, write_library
from litepqc.soc.integration import coherence, reach
from litepqc.soc.integration.attachment import Attachment
from sw_tests.soc.stock.slave import WORD, Slave

SMALL = profiles.named("mlkem", butterflies=1)
ROM, SRAM, MAIN_RAM, EXTRA, UNMAPPED = 0, 0x1000_0000, 0x4000_0000, 0x9000_0000, 0x2000_0000


class Plain(cpu.CPU):
    """A CPU with no Verilog, which a test gives the name and the ports of a real one."""

    name, variants, endianness, data_width = "picorv32", ("standard",), "little", 32
    io_regions = {0x8000_0000: 0x8000_0000}  # noqa: RUF012
    mem_map = {"rom": ROM, "sram": SRAM, "main_ram": MAIN_RAM, "csr": 0x8000_0000}  # noqa: RUF012
    own_memory_port = coherent = False

    def __init__(self, *_):
        self.reset, self.periph_buses, self.memory_buses = Signal(), [wishbone.Interface()], []
        if self.own_memory_port:
            self.memory_buses.append(axi.AXIInterface(data_width=32))
        if self.coherent:
            self.dma_bus = wishbone.Interface()

    def set_reset_address(self, address):
        self.reset_address = address


@pytest.fixture
def make(monkeypatch):
    monkeypatch.setattr(sys, "stderr", sys.stderr)  # LiteX's errors take it away.

    def make(traits=None, **options):
        monkeypatch.setitem(cpu.CPUS, "plain", type("Plain", (Plain,), traits or {}))
        sizes = {"integrated_rom_size": 0x100, "integrated_sram_size": 0x180}
        absent = dict.fromkeys(["with_uart", "with_timer"], False)
        return SoCCore(SimPlatform("SIM", []), 100e6, cpu_type="plain", **sizes, **absent, **options)

    return make


def attach(soc):
    """The DMA alone, which elaborates far sooner than the coprocessor."""
    bus = getattr(soc, "dma_bus", soc.bus)
    soc.dma = Dma(bus.bursting)
    soc.attachment = Attachment(soc, bus, soc.dma, check_cpu=True)
    return soc


def add_dram(soc):
    module = MT48LC16M16(100e6, "1:1")
    soc.phy = SDRAMPHYModel(module, data_width=32, clk_freq=100e6)
    soc.add_sdram("sdram", phy=soc.phy, module=module)


def reaches(soc, address):
    return tuple(
        any(address in s for s in spans) for spans in (soc.attachment.readable, soc.attachment.writable)
    )


def transfer(soc, *jobs, beside=()):
    """For each (address, length, write), until the first fault: the bytes that were read, or that fault."""
    dma, outcomes = soc.dma, []

    def drive():
        yield dma.sender.ready.eq(1)
        for address, length, write in jobs:
            job, data = dma.job, b""
            yield [job.address.eq(address), job.length.eq(length), job.targets.eq(not write), job.valid.eq(1)]
            yield
            yield job.valid.eq(0)
            yield
            yield [dma.receiver.valid.eq(write), dma.receiver.last.eq(1)]
            yield
            yield dma.receiver.valid.eq(0)
            for _ in range(400):
                if (yield dma.fault) or not (yield dma.busy):
                    break
                if (yield dma.sender.valid):
                    data += (yield dma.sender.data).to_bytes(4, "little")
                yield
            fault = yield dma.fault
            assert (yield dma.busy) == bool(fault), "a job ends exactly if it has not failed"
            outcomes.append(Fault(fault) if fault else data[:length])

    run_simulation(soc, [drive(), *beside])
    return outcomes


@pytest.mark.parametrize("name", ["vexriscv", "vexriscv_smp", "picorv32", "serv", "ibex", "cv32e40p"])
def test_these_cpus_get_dma(name):
    assert coherence.obstacle(cpu.CPUS[name]) is None


@pytest.mark.parametrize(
    "name",
    ["minerva", "cva5", "cva6", "microwatt", "blackparrot", "naxriscv", "vexiiriscv", "openc906", "zynq7000"],
)
def test_these_cpus_get_it_only_through_a_dma_bus(name):
    assert name in coherence.obstacle(cpu.CPUS[name])
    assert coherence.obstacle(type(name, (cpu.CPUS[name],), {"dma_bus": None})) is None


def test_several_cores_need_a_dma_bus():
    assert "several cores" in coherence.obstacle(type("Two", (cpu.CPUS["vexriscv_smp"],), {"cpu_count": "2"}))


def test_a_cpu_with_an_empty_flush_gets_the_port_and_a_library_for_it(make, tmp_path, caplog):
    soc = make({"name": "minerva"})
    add_litepqc(soc, SMALL)
    assert "without DMA: minerva" in caplog.text
    soc.add_csr_bridge("csr", origin=soc.mem_map["csr"])  # This CPU has them where its I/O region begins.
    assert "pqc" not in soc.bus.masters and not soc.bus.regions["pqc_port"].cached
    write_library(soc, tmp_path)
    assert "#define PQC_HW_DMA 0" in (tmp_path / "include/generated/pqc_build.h").read_text()


def test_the_user_can_vouch_for_a_cpu(make):
    soc = make({"name": "home-made"})
    add_litepqc(soc, SMALL, trust_cpu=True)
    soc.bus.finalize()
    assert "pqc" in soc.bus.masters and soc.pqc.config.dma


def test_a_big_endian_cpu_is_refused(make):
    with pytest.raises(ValueError, match="little-endian CPU, which mor1kx is not"):
        add_litepqc(make({"name": "mor1kx", "endianness": "big"}), SMALL)


def test_a_cpu_that_comes_too_late_is_refused(make):
    soc = attach(make())
    soc.cpu.name = "minerva"
    with pytest.raises(ValueError, match="after add_cpu"):
        soc.finalize()


@pytest.mark.parametrize("first", [attach, add_dram])
@pytest.mark.parametrize(
    ("traits", "own_port"),
    [({}, False), ({"own_memory_port": True}, True), ({"own_memory_port": True, "coherent": True}, False)],
    ids=["shared L2", "past the L2", "dma_bus"],
)
def test_the_dma_takes_the_cpus_way_to_dram(make, traits, own_port, first):
    soc = make(traits)
    for step in sorted([attach, add_dram], key=lambda step: step is not first):
        step(soc)
    ports = len(soc.sdram.crossbar.masters)
    soc.bus.finalize()
    assert len(soc.sdram.crossbar.masters) - ports == own_port
    assert ("pqc" in soc.bus.masters) != ("coherent" in traits)
    assert reaches(soc, MAIN_RAM) == reaches(soc, SRAM) == (True, True)
    assert reaches(soc, UNMAPPED) == (False, False)


def test_bytes_for_dram_pass_by_the_l2_cache_as_the_cpus_do(make):
    """The bus's own main RAM stands for the L2 cache, and this test plays the DRAM."""
    soc = attach(make({"own_memory_port": True}, integrated_main_ram_size=0x100))
    dram, written, cached = LiteDRAMNativePort("both", address_width=6, data_width=32), [], []
    soc.sdram = SimpleNamespace(crossbar=SimpleNamespace(get_port=lambda: dram))
    soc.finalize()

    @passive
    def play_dram():
        yield soc.dma.receiver.data.eq(int.from_bytes(b"sent", "little"))
        yield [dram.cmd.ready.eq(1), dram.rdata.data.eq(int.from_bytes(b"DRAM", "little"))]
        while True:
            asked, writes = (yield dram.cmd.valid), (yield dram.cmd.we)
            if asked and writes:
                written.append((yield dram.cmd.addr))
            if (yield dram.wdata.valid) and (yield dram.wdata.ready):
                written.append((yield dram.wdata.data).to_bytes(4, "little"))
            cached.append((yield soc.main_ram.bus.cyc))
            yield [dram.wdata.ready.eq(asked and writes), dram.rdata.valid.eq(asked and not writes)]
            yield

    outcomes = transfer(soc, (MAIN_RAM + 8, 4, True), (MAIN_RAM + 4, 8, False), beside=[play_dram()])
    assert (outcomes, written) == ([b"", b"DRAMDRAM"], [2, b"sent"])
    assert not any(cached)


def test_the_reach_is_the_final_map_without_memory_inside_the_cpu(make):
    soc = attach(make())
    soc.add_ram("late", 0x5000_0000, 0x100)
    soc.bus.add_region("tcm", SoCRegion(0x6000_0000, 0x100, linker=True))
    soc.finalize()
    assert reaches(soc, 0x5000_00FF) == reaches(soc, SRAM + 0x17F) == (True, True)
    assert reaches(soc, ROM) == reaches(soc, soc.mem_map["csr"]) == (True, False)
    assert reaches(soc, 0x6000_0000) == reaches(soc, SRAM + 0x180) == (False, False)


def test_a_dma_bus_of_the_users_reaches_only_its_slaves(make):
    soc = make()
    soc.dma_bus = SoCBusHandler()
    soc.dma_bus.add_slave("sram", wishbone.Interface(), SoCRegion(SRAM, 0x100))
    attach(soc).finalize()
    assert soc.attachment.readable == soc.attachment.writable == [range(SRAM, SRAM + 0x100)]


def test_the_logic_for_a_range_is_exact():
    rng = random.Random(1)
    spans = [
        range(0, 0x100),
        range(0x1000, 0x2C00),
        range(0x7FFF_F000, 0x8000_1234),
        range(0xFFFF_0000, 1 << 32),
    ]
    top, first, last, inside = Module(), Signal(32), Signal(33), Signal()
    top.comb += inside.eq(reach.contains(spans, first, last))
    edges = [edge for span in spans for edge in (span.start, span.stop)]

    def drive():
        for _ in range(600):
            a = (rng.choice(edges) + rng.randrange(-4, 4)) % (1 << 32)
            b = a + rng.choice([0, 1, 3, 0xFF, 0x1BFF, 0xFFFE])
            yield [first.eq(a), last.eq(b)]
            yield
            assert (yield inside) == any(a in span and b in span for span in spans), (a, b)

    run_simulation(top, drive())


@pytest.mark.parametrize(
    "options",
    [
        {"bus_timeout": 8},
        {"bus_timeout": None},
        {"bus_interconnect": "crossbar"},
        {"bus_standard": "axi-lite"},
    ],
    ids=str,
)
@pytest.mark.parametrize("job", [(UNMAPPED, 4, False), (SRAM + 0x17D, 4, False), (ROM, 4, True)], ids=str)
def test_a_buffer_out_of_reach_never_gets_to_the_bus(make, options, job):
    soc = attach(make(**options))

    def watch():
        for _ in range(20):
            assert not (yield soc.dma.bus.cyc)
            yield

    assert transfer(soc, job, beside=[watch()]) == [Fault.BUS_ADDRESS]


@pytest.mark.parametrize(
    ("standard", "fault"), [("wishbone", Fault.BUS_TIMEOUT), ("axi-lite", Fault.BUS_ERROR)]
)
@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize("latency", [20, 60])
def test_litexs_time_out_is_a_fault_and_a_slave_within_it_is_not(make, standard, fault, write, latency):
    soc = attach(make(bus_standard=standard))
    soc.bus.timeout = 40
    soc.slow = Slave(latency)
    soc.bus.add_slave("slow", soc.slow.bus, SoCRegion(EXTRA, 0x100, cached=False))
    assert transfer(soc, (EXTRA, 4, write)) == [fault if latency > 40 else b"" if write else WORD]


def test_another_masters_time_out_is_not_ours(make):
    soc = attach(make(bus_timeout=30, integrated_rom_init=[0x64636261]))
    other = soc.cpu.periph_buses[0]
    assert transfer(soc, (ROM, 4, False), beside=[other.read(UNMAPPED // 4)]) == [b"abcd"]


@pytest.mark.parametrize(
    ("options", "bridged", "least", "may_withdraw"),
    [
        ({"bus_timeout": None}, True, 2e6, True),
        ({"bus_timeout": 50e6}, False, 100e6, True),
        ({"bus_interconnect": "crossbar"}, False, 2e6, True),
        ({"bus_interconnect": "crossbar"}, True, 2e6, False),
        ({"bus_standard": "axi"}, False, 2e6, False),
    ],
)
def test_the_dma_outwaits_every_master_and_withdraws_only_where_it_may(
    make, options, bridged, least, may_withdraw
):
    soc = attach(make(**options))
    if bridged:
        soc.bus.add_slave("far", axi.AXILiteInterface(), SoCRegion(EXTRA, 0x100, cached=False))
    soc.finalize()
    assert least < soc.attachment.patience <= 2 * least
    assert soc.attachment.may_withdraw == may_withdraw


def test_a_burst_does_not_run_from_one_memory_into_the_next(make):
    soc = attach(make(bus_bursting=True))
    words = [random.Random(i).getrandbits(32) for i in range(1024 + 16)]
    soc.add_ram("low", MAIN_RAM, 0x1000, contents=words[:1024], mode="r")
    soc.add_ram("high", MAIN_RAM + 0x1000, 0x40, contents=words[1024:], mode="r")
    memory = b"".join(word.to_bytes(4, "little") for word in words)
    assert transfer(soc, (MAIN_RAM + 0xFE9, 50, False)) == [memory[0xFE9:][:50]]
