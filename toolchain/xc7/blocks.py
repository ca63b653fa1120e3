"""The delays of DSPs and memories, which nextpnr 0.11.1 times in part or not at all.

The figures are nanoseconds in the slow corner of speed grade -1, from Project X-Ray's database (artix7/timings:
DSP_L.sdf, BRAM_L.sdf and CLBLM_L.sdf). Where it gives a figure for each LUT of a slice, this has the worst.
"""

from typing import NamedTuple

from litepqc.toolchain.xc7.graph import Graph
from litepqc.toolchain.xc7.netlist import Cell, bus_of


def add(graph: Graph, cell: Cell) -> None:
    """Add the cell's clocked arcs, and all of a DSP's, in place of any that the graph has for those pins."""
    if cell.kind.startswith("DSP48"):
        _add_dsp(graph, cell)
    elif cell.kind.startswith("RAMB"):
        _add_block_ram(graph, cell)
    elif cell.kind.startswith("RAM"):
        _add_lut_memory(graph, cell, _LUT_RAM_OUT, _LUT_RAM_SETUP)
    elif cell.kind.startswith("SRL"):
        _add_lut_memory(graph, cell, _SHIFTER_OUT, _SHIFTER_SETUP)


# A DSP is a line: pre-adder, AD register, multiplier, M register, adder, P register. Each input joins it at some
# stage, and any register may be left out. The database's figures for all those cases come down to how long
# each point of the line is before the pin P, to within 3 ps (but for INMODE into the AD register, 0.25 ns).
_PRE_ADDER, _MULTIPLIER, _ADDER = range(3)


class _Register(NamedTuple):
    parameter: str
    input_to_p: float  # A path that ends here is this much shorter than if it ran on to P.
    clock_to_p: float


class _Input(NamedTuple):
    stage: int
    pin_to_p: float
    setup: float = 0  # This and the next are for the input's own register.
    clock_to_p: float = 0


_AFTER_STAGE = (
    _Register("ADREG", 3.445, 3.684),
    _Register("MREG", 1.913, 2.305),
    _Register("PREG", 0.119, 0.434),
)
_INPUTS = {
    "A": _Input(_MULTIPLIER, 3.841, 0.362, 4.009),
    "B": _Input(_MULTIPLIER, 3.656, 0.450, 3.813),
    "INMODE": _Input(_MULTIPLIER, 3.923, 0.449, 4.111),
    "C": _Input(_ADDER, 1.820, 0.233, 2.291),
    "PCIN": _Input(_ADDER, 1.518),
    "OPMODE": _Input(_ADDER, 2.326, 0.449, 2.231),
    "ALUMODE": _Input(_ADDER, 2.098, 0.246, 2.054),
    "CARRYIN": _Input(_ADDER, 1.416, 0.299, 1.764),
    "CARRYINSEL": _Input(_ADDER, 1.910, 0.208, 1.927),
}
_WITH_PRE_ADDER = {
    "A": _Input(_PRE_ADDER, 5.201, 0.362, 5.368),
    "D": _Input(_PRE_ADDER, 5.070, 0.413, 5.320),
    "INMODE": _Input(_PRE_ADDER, 5.283, 0.449, 5.470),
}
_WITHOUT_MULTIPLIER = {"A": _Input(_ADDER, 2.077, 0.362, 2.215), "B": _Input(_ADDER, 2.057, 0.450, 2.191)}
_CASCADES = {"ACIN": "A", "BCIN": "B"}  # Timed as the direct inputs, which are up to 0.25 ns slower.
_CASCADE_OUT = {
    "ACOUT": ("A", 0.723, 0.864),
    "BCOUT": ("B", 0.735, 0.833),
}  # From the pin, and from the clock.
_PCOUT_AFTER_P, _REGISTERED_PCOUT_AFTER_P = 0.195, 0.044
_DSP_CONTROL_SETUP = 0.543  # The worst enable or reset of the registers A, B, C, M and P.

REGISTERED_DSP = {bus: ((_INPUTS | _WITH_PRE_ADDER)[bus].setup, 0.0) for bus in "ABCD"} | {
    "P": (0.0, _AFTER_STAGE[_ADDER].clock_to_p)
}
"""The setup and the clock-to-output time of each data bus, when it has a register of its own."""


def _add_dsp(graph: Graph, cell: Cell) -> None:
    pre_adds = cell.parameters.get("USE_DPORT", "").strip() == "TRUE"
    multiplies = cell.parameters.get("USE_MULT", "").strip() != "NONE"
    inputs = _INPUTS | (_WITH_PRE_ADDER if pre_adds else {}) | ({} if multiplies else _WITHOUT_MULTIPLIER)
    first_stage = min(entry.stage for entry in inputs.values()) if multiplies else _ADDER
    registers = {
        stage: register
        for stage, register in enumerate(_AFTER_STAGE)
        if stage >= first_stage and cell.number(register.parameter, 1)
    }
    for pin in (*cell.inputs, *cell.outputs):  # nextpnr takes every DSP to be `REGISTERED_DSP`.
        graph.setup.pop((cell.name, pin), None)
        graph.launch.pop((cell.name, pin), None)
    result, inside = (cell.name, "result"), (cell.name, "inside")

    def next_register(stage: int) -> _Register | None:
        return next((register for after, register in registers.items() if after >= stage), None)

    def launch(clock_to_p: float, stage: int) -> None:
        """A register drives this stage. Its path ends at the next register, which also bounds the clock."""
        if register := next_register(stage):
            graph.launch[inside] = max(graph.launch.get(inside, 0), clock_to_p - register.input_to_p)
            graph.setup[inside] = 0
        else:
            graph.launch[result] = max(graph.launch.get(result, 0), clock_to_p)

    for stage, register in registers.items():
        launch(register.clock_to_p, stage + 1)
    for pin in cell.inputs:
        bus = _CASCADES.get(bus_of(pin), bus_of(pin))
        if pin.startswith(("CE", "RST")):
            graph.setup[cell.name, pin] = _DSP_CONTROL_SETUP
        elif (entry := inputs.get(bus)) is None:
            continue
        elif entry.setup and cell.number(f"{bus}REG", 1):
            graph.setup[cell.name, pin] = entry.setup
            launch(entry.clock_to_p, entry.stage)
        elif ahead := next_register(entry.stage):
            graph.setup[cell.name, pin] = entry.pin_to_p - ahead.input_to_p
        else:
            graph.arcs[result][cell.name, pin] = entry.pin_to_p

    pcout_after_p = _REGISTERED_PCOUT_AFTER_P if _ADDER in registers else _PCOUT_AFTER_P
    for pin in cell.outputs:
        if bus_of(pin) in _CASCADE_OUT:
            _add_cascade_out(graph, cell, pin)
        else:
            graph.arcs[cell.name, pin][result] = 0 if bus_of(pin) == "P" else pcout_after_p


def _add_cascade_out(graph: Graph, cell: Cell, pin: str) -> None:
    bus, from_pin, from_clock = _CASCADE_OUT[bus_of(pin)]
    if cell.number(f"{bus}REG", 1):
        graph.launch[cell.name, pin] = from_clock
    else:
        for source in (pin.replace("COUT", ""), pin.replace("COUT", "CIN")):
            graph.arcs[cell.name, pin][cell.name, source] = from_pin


# By how a pin's name begins. Data is taken as in the slower write modes, as nextpnr takes it.
_BLOCK_RAM_SETUP = {"ADDR": 0.566, "DI": 0.737, "WE": 0.532, "EN": 0.443, "REGCE": 0.360, "RST": 0.359}
_BLOCK_RAM_OUT, _REGISTERED_BLOCK_RAM_OUT = 2.454, 0.882


def _add_block_ram(graph: Graph, cell: Cell) -> None:
    _add_setups(graph, cell, _BLOCK_RAM_SETUP)
    for pin in cell.outputs:
        port = "B" if pin.startswith(("DOB", "DOPB")) else "A"
        registered = cell.number(f"DO{port}_REG", 0)
        graph.launch[cell.name, pin] = _REGISTERED_BLOCK_RAM_OUT if registered else _BLOCK_RAM_OUT


# A write shows at the output this long after the clock, which takes 0.156 of that to cross the slice.
# From the read address, it is a LUT like any other.
# The pins have Xilinx's names before routing and the slice's after it.
_LUT_RAM_OUT, _SHIFTER_OUT = 1.346, 1.637
_LUT_RAM_SETUP = {"WE": 0.654, "WA7": 0.616, "WA8": 0.633, "WA": 0.362, "ADDRD": 0.362, "DI": 0.461}
_SHIFTER_SETUP = {"WE": 0.638, "CE": 0.638, "D": 0.178}


def _add_lut_memory(graph: Graph, cell: Cell, clock_to_out: float, setups: dict[str, float]) -> None:
    _add_setups(graph, cell, setups)
    for pin in cell.outputs:
        graph.launch[cell.name, pin] = clock_to_out


def _add_setups(graph: Graph, cell: Cell, setups: dict[str, float]) -> None:
    for pin in cell.inputs:
        if start := next((start for start in setups if pin.startswith(start)), None):
            graph.setup[cell.name, pin] = setups[start]
