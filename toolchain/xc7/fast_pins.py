"""Giving the LUTs on long paths their fastest pins, which nextpnr would not.

Its placer packs two small LUTs into one without knowing that the second's output is 0.2 ns slower, and its router
never moves an input to the sixth pin, which is up to 0.5 ns faster than the others. So each LUT on a long path
becomes a LUT6, which is never shared, with its latest input on that pin. The inputs that it does not need are on a
net with no driver, and `before_routing.py` disconnects them.
"""

import re
from typing import Any

from litepqc.toolchain.xc7 import rewrite, unrouted
from litepqc.toolchain.xc7.before_routing import SPARE_NET
from litepqc.toolchain.xc7.graph import Arrivals, Pin
from litepqc.toolchain.xc7.netlist import Netlist

_LONG = 0.6  # Of the longest path, by the estimate. Placing may well stretch one of these into the longest.
_HALF_A_LUT = 4  # A carry chain takes each operand from half of a LUT, and the halves share five inputs.


def on_long_paths(netlist: Netlist) -> dict[Pin, float]:
    """The pins of the LUTs on long paths, by the estimate, with how long after the clock each is valid."""
    graph = unrouted.graph(netlist)
    since_clock, until_clock = Arrivals(graph).at, Arrivals(graph.backwards()).at
    through = {pin: since_clock[pin] + until_clock[pin] for pin in since_clock if pin in until_clock}
    long = _LONG * max(through.values(), default=0)
    cells = {cell for (cell, pin), nanoseconds in through.items() if pin == "O" and nanoseconds > long}
    return {pin: arrival for pin, arrival in since_clock.items() if pin[0] in cells}


def assign(module: dict[str, Any]) -> None:
    """Change the top module of Yosys's JSON."""
    netlist = Netlist.of_module(module)
    arrivals = on_long_paths(netlist)
    operands = {net for c in netlist.cells.values() if c.kind == "CARRY4" for net in c.inputs.values()}
    spare = 1 + max(net for net in netlist.aliases if isinstance(net, int))
    module["netnames"][SPARE_NET] = {"hide_name": 0, "bits": [spare], "attributes": {}}
    for name, cell in netlist.cells.items():
        if not re.fullmatch(r"LUT\d|INV", cell.kind) or (name, "O") not in arrivals:
            continue
        output = cell.outputs["O"]
        beside_a_chain = output in operands and netlist.loads[output] == 1 and len(cell.inputs) <= _HALF_A_LUT
        if not beside_a_chain:
            earliest_first = sorted(cell.inputs, key=lambda pin: arrivals.get((name, pin), 0))
            nets = [spare] * (6 - len(cell.inputs)) + [cell.inputs[pin] for pin in earliest_first]
            module["cells"][name] = rewrite.with_inputs(module["cells"][name], nets)
