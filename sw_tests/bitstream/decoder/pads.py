"""Pads of 3.3 V, as plain inputs and outputs (Xilinx's UG471). Their voltages, slopes and pulls are not modelled."""

from sw_tests.bitstream.decoder import database
from sw_tests.bitstream.decoder.chip import Site
from sw_tests.bitstream.decoder.netlist import LOW, inverse

_DRIVES = ("LVCMOS33_LVTTL.DRIVE.I4", "LVCMOS33_LVTTL.DRIVE.I12_I8", "LVCMOS33_LVTTL.DRIVE.I12_I16")


def driven_net(chip, ball):
    """The net that the FPGA drives a ball of its package with, or None if that is no output."""
    tile, number = database.pad(ball)
    pad = Site(chip, tile, f"IOB_Y{number}", "IOB_")
    if not any(map(pad.has, _DRIVES)):
        return None
    pad.require(pad.pin(f"T{number}") == LOW, "can stop driving its pad, which is not modelled")
    return pad.pin(f"O{number}")


def _receiver(chip, tile, number):
    pad = Site(chip, tile, f"IOB_Y{number}", "IOB_")
    pad.require(pad.has("LVCMOS25_LVCMOS33_LVTTL.IN"), "is read, but is no input")
    pad.require((tile, int(number)) in chip.inputs, "is read, but the board does not drive it")
    return chip.inputs[tile, int(number)]


def _input_path(chip, tile, number):
    return Site(chip, tile, f"ILOGIC_Y{number}", f"{tile.kind[0]}IOI_ILOGIC{number}_").invertible_pin("D")


def _output_path(chip, tile, number):
    path = Site(chip, tile, f"OLOGIC_Y{number}", f"IOI_OLOGIC{number}_")
    path.require(path.has("OMUX.D1") and path.has("OQUSED"), "does not pass its input")
    return inverse(path.pin("D1")) if path.has("IS_D1_INVERTED") else path.pin("D1")


def _tristate_path(chip, tile, number):
    path = Site(chip, tile, f"OLOGIC_Y{number}", f"IOI_OLOGIC{number}_")
    path.require(path.has("OSERDES.DATA_RATE_TQ.BUF"), "does not pass its tristate input")
    return path.invertible_pin("T1")


OUTPUTS = {
    r"IOB_IBUF(\d)": _receiver,
    r"IOI_ILOGIC(\d)_O": _input_path,
    r"[LR]IOI_OLOGIC(\d)_OQ": _output_path,
    r"[LR]IOI_OLOGIC(\d)_TQ": _tristate_path,
}
MODELLED = (
    r"IOB_Y.\.(\w*LVCMOS33\w*\.(IN|IN_ONLY|SLEW\.SLOW|DRIVE\.\w+)|PULLTYPE\.\w+)",
    r"ILOGIC_Y.\.ZINV_D",
    r"OLOGIC_Y.\.(OMUX\.D1|OQUSED|IS_D1_INVERTED|ZINV_T1|OSERDES\.DATA_RATE_TQ\.BUF)",
)
