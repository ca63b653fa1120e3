"""Our main RAM, against a model of its contents and against the cycles of LiteX's."""

import random

import pytest
from litex.soc.interconnect import wishbone
from migen import Memory, run_simulation

from litepqc.soc.integration.ram import Ram

WORDS = 32
WRAP_4 = 1  # A value of `bte`.


def exercise(ram, bte=0, pauses=False):
    """Random single transfers and bursts, each read checked. Returns the cycles that every word took."""
    rng, bus, model, cycles = random.Random(1), ram.bus, bytearray(4 * WORDS), []

    def word(address, write, cti):
        data, lanes = rng.randbytes(4), rng.randrange(16)
        yield [bus.cyc.eq(1), bus.stb.eq(1), bus.adr.eq(address), bus.we.eq(write), bus.cti.eq(cti)]
        yield [bus.dat_w.eq(int.from_bytes(data, "little")), bus.sel.eq(lanes), bus.bte.eq(bte)]
        yield
        cycles.append(1)
        while not (yield bus.ack):
            assert cycles[-1] < 4
            cycles[-1] += 1
            yield
        for lane in range(4):
            if write and lanes >> lane & 1:
                model[4 * address + lane] = data[lane]
        assert write or (yield bus.dat_r).to_bytes(4, "little") == model[4 * address :][:4]

    def master():
        for _ in range(80):
            first, count, write = rng.randrange(WORDS - 4), rng.randint(1, 4), rng.random() < 0.5
            for beat in range(count):
                address = first & ~3 | (first + beat) & 3 if bte else first + beat
                last = wishbone.CTI_BURST_END if beat else wishbone.CTI_BURST_NONE
                yield from word(address, write, wishbone.CTI_BURST_INCREMENTING if beat < count - 1 else last)
                if pauses and rng.random() < 0.3:
                    yield [bus.stb.eq(0), bus.dat_w.eq(0xBAD)]
                    yield
            if rng.random() < 0.5:  # A transfer for another slave, to which the decoder gives this `cyc`.
                yield [bus.cyc.eq(0), bus.stb.eq(1), bus.we.eq(1), bus.dat_w.eq(0xBAD)]
                yield

    run_simulation(ram, master())
    return cycles


def ours():
    return Ram(wishbone.Interface(bursting=True), Memory(32, WORDS))


def theirs():
    return wishbone.SRAM(4 * WORDS, bus=wishbone.Interface(bursting=True))


def test_it_takes_the_cycles_of_litexs():
    cycles, litexs = exercise(ours()), exercise(theirs())
    assert cycles == litexs
    assert set(cycles) == {1, 2}


@pytest.mark.parametrize("options", [{"bte": WRAP_4}, {"pauses": True}], ids=str)
def test_a_burst_may_wrap_or_pause(options):
    assert 2 in exercise(ours(), **options)
