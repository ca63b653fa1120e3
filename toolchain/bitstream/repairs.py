"""Mending what nextpnr 0.11.1 writes wrongly for our designs, so that it is what Vivado writes."""

from litepqc.toolchain.bitstream import pll
from litepqc.toolchain.bitstream.cells import HIGH, LOW, Cell, Cells
from litepqc.toolchain.bitstream.database import Die
from litepqc.toolchain.bitstream.fasm import Fasm

TIED_DSP_PINS = (*(("INMODE", index) for index in range(5)), ("ALUMODE", 2), ("ALUMODE", 3), ("OPMODE", 6))

_NEXTPNRS_DRIVE, _VIVADOS_DRIVE = "LVCMOS33_LVTTL.DRIVE.I12_I8", "LVCMOS33_LVTTL.DRIVE.I12_I16"


def apply(fasm: Fasm, placed: Cells, die: Die) -> None:
    """Change the FASM, and the cells where they must go on agreeing with it."""
    for cell in placed.of_kind("DSP48E1"):
        tile = die.tile_at[cell.place.grid]
        _tie_dsp_pins(cell, fasm[tile], side=die.kind(tile)[-1])
        _set_dsp_input_registers(cell, fasm[tile])
    for cell in placed.of_kind("PLLE2_ADV"):
        _set_pll_tables(cell, fasm[die.tile_at[cell.place.grid]])
    for cell in placed.of_kind("PAD"):
        _set_drives(fasm[die.tile_at[cell.place.grid]])


def _tie_dsp_pins(cell: Cell, features: dict[str, int], side: str) -> None:
    """nextpnr routes a constant 1 to these pins, with an inverter for a 0, but leaves the last switch out.

    The products are then wrong (openXC7/nextpnr-xilinx, pull request 159). Vivado ties each pin to its level
    inside the tile, with the inverter off.
    """
    dsp = f"DSP_{cell.place.site[-1]}"
    for bus, index in TIED_DSP_PINS:
        pin, not_inverted = f"{bus}{index}", f"DSP48.{dsp}.ZIS_{bus}_INVERTED"
        if cell.inputs.get(pin) == HIGH:  # Any other net is left to the check of the wiring.
            is_high = features.get(not_inverted, 0) >> index & 1
            features[f"{dsp}_{pin}.DSP_{'VCC' if is_high else 'GND'}_{side}"] = 1
            features[not_inverted] = features.get(not_inverted, 0) | 1 << index
            cell.inputs[pin] = HIGH if is_high else LOW


def _set_dsp_input_registers(cell: Cell, features: dict[str, int]) -> None:
    """nextpnr leaves out two bits that Vivado sets for an input with one register.

    The second is clear only if there are two, and the cascade is taken after the first (Project X-Ray's fuzzer 100).
    """
    dsp = f"DSP48.DSP_{cell.place.site[-1]}"
    for x in "AB":
        registers = cell.number(f"{x}REG", 1)
        if registers == 1:
            features[f"{dsp}.{x}REG_1"] = 1
        if (registers, cell.number(f"{x}CASCREG", 1)) != (2, 1):
            features[f"{dsp}.Z{x}REG_2_{x}CASCREG_1"] = 1


def _set_pll_tables(cell: Cell, features: dict[str, int]) -> None:
    multiplier = cell.number("CLKFBOUT_MULT")
    features["PLLE2_ADV.LKTABLE"] = pll.lock_table(multiplier)
    features["PLLE2_ADV.TABLE"] = pll.filter_table(multiplier)


def _set_drives(features: dict[str, int]) -> None:
    """nextpnr gives an output of 12 mA other bits than Vivado does (openXC7/nextpnr-xilinx, pull request 120)."""
    for pad in ("IOB_Y0", "IOB_Y1"):
        if features.pop(f"{pad}.{_NEXTPNRS_DRIVE}", 0):
            features[f"{pad}.{_VIVADOS_DRIVE}"] = 1
