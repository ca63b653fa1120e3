"""The delays inside a slice, where nextpnr 0.11.1 has placeholders.

nextpnr gives a flip-flop round numbers, and 20 ps to every way into, through and out of a slice. In truth a LUT's
slowest pin takes half a nanosecond more than its fastest. The figures here are nanoseconds in the slow corner of
speed grade -1, from Project X-Ray's database (artix7/timings/slicel.sdf and slicem.sdf, and the site pins in
tile_type_CLBLM_L.json). Where the four LUTs of a slice or the two kinds of slice differ a little, this has the worst.
"""

import re

# Each is the flip-flop's own figure, with the ways of the clock and the pin through a SLICEL. Vivado's reports give
# the same sums. The database has only the recovery time of an asynchronous reset, 0.405, so SR's is from a report.
CLOCK_TO_Q = 0.456
SETUP = {"D": 0.0, "CE": 0.205, "SR": 0.429}

LUT_PINS = {"1": 0.540, "2": 0.520, "3": 0.377, "4": 0.317, "5": 0.137, "6": 0.022}
"""From the slice's edge to a LUT, by the number of the pin."""
LUT = 0.124
_SLICEM_CLOCK_TO_Q = 0.518

# The ends of a switch, as "source>sink" in nextpnr's names for wires, and its delay. The first match counts.
# A wire at the slice's edge is such as CLBLM_M_A1, where M marks a SLICEM, and one inside it SLICE_X0Y0.A1.
_SWITCHES = [
    *((rf"CLB\w+_[A-D]{pin}>SLICE.*", delay) for pin, delay in LUT_PINS.items()),
    *(
        (rf"CLB\w+_[A-D]{pin}>CLB\w+_[A-D]", delay + LUT) for pin, delay in LUT_PINS.items()
    ),  # A LUT as a wire.
    (r"SLICE.*>CLBLM_M_[A-D]Q", _SLICEM_CLOCK_TO_Q - CLOCK_TO_Q),
    # To the output that a LUT's second half, the carry chain, the wide multiplexers and a flip-flop share.
    (r".*\.CARRY4_(CO\d|[A-D]MUX_OUT)>.*\.[A-D]MUX", 0.300),
    (r".*\.[A-D][56]LUT_O[56]>.*\.[A-D]MUX", 0.231),
    (r".*>.*\.[A-D]MUX", 0.199),
    # To a flip-flop, beyond what it takes from its own LUT.
    (r".*\.CARRY4_(CO3|DMUX_OUT)>.*\.DFFMUX_OUT", 0.200),
    (r".*\.[A-D]X>.*\.[A-D]5?FFMUX_OUT", 0.090),
    (r".*\.[A-D]X>.*\.[A-D]CY0_OUT", 0.111),
    (r".*SLICE.*", 0.0),
]


def switch_delay(source: str, sink: str) -> float | None:
    """The delay between two wires, or None if this is no way into, through or out of a slice."""
    return next((delay for ends, delay in _SWITCHES if re.fullmatch(ends, f"{source}>{sink}")), None)
