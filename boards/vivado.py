"""What a Vivado project needs beyond LiteX's script."""

from typing import Any

# LiteX's script writes a bitstream whatever the timing. This is Tcl, so that a copied project checks too.
_TIMING_CHECK = """
# Timing check

set setup_slack [get_property SLACK [get_timing_paths -setup -max_paths 1]]
set hold_slack [get_property SLACK [get_timing_paths -hold -max_paths 1]]
if {$setup_slack < 0} {
    set mhz [expr {1000.0 / (PERIOD_NS - $setup_slack)}]
    set lower [expr {int($mhz * 0.97 / 5) * 5}]
    puts "ERROR: timing is not met: the design reaches [format %.1f $mhz] MHz; try --sys-clk-freq ${lower}e6"
    exit 1
}
if {$hold_slack < 0} {
    puts "ERROR: timing is not met: the hold slack is $hold_slack ns"
    exit 1
}
"""


def add_commands(soc: Any) -> None:
    """Allow the ring oscillators' loops, and make a failure of timing a failure of the build."""
    for tap in soc.noise.taps:
        soc.platform.add_platform_command(
            "set_property ALLOW_COMBINATORIAL_LOOPS TRUE [get_nets {tap}]\n"
            "set_false_path -through [get_nets {tap}]",
            tap=tap,
        )
    check = _TIMING_CHECK.replace("PERIOD_NS", f"{1e9 / soc.sys_clk_freq:.3f}")
    soc.platform.toolchain.bitstream_commands.append(check.replace("{", "{{").replace("}", "}}"))
