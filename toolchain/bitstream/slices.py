"""The wires inside a slice (UG474, "Slice Description"), as its features connect them.

A wire is named after the slice's pin, such as "AX", or else after what drives it or what it drives, such as "AO6".
"""

from collections.abc import Iterator

from litepqc.toolchain.bitstream.cells import HIGH, LOW
from litepqc.toolchain.bitstream.fasm import ones

LETTERS = "ABCD"

# The table of a LUT whose output is one of its inputs. The router uses a free LUT as a wire.
_PASSES = {sum(1 << row for row in range(64) if pin in ones(row)): pin + 1 for pin in range(6)}
_WIDE_MULTIPLEXERS = {
    "F7AMUX": {"0": "BO6", "1": "AO6", "S0": "AX", "OUT": "AF7"},
    "F7BMUX": {"0": "DO6", "1": "CO6", "S0": "CX", "OUT": "CF7"},
    "F8MUX": {"0": "CF7", "1": "AF7", "S0": "BX", "OUT": "BF8"},
}


def prefix(tile: str, site: str) -> str:
    """How the names of a slice's features begin."""
    if site == "SLICE_X1Y0":
        return "SLICEL_X1."
    return "SLICEM_X0." if tile.startswith("CLBLM") else "SLICEL_X0."


def wire_at(part: str, pin: str) -> str:
    """The wire at a pin of the cell in this part of the slice."""
    if part in _WIDE_MULTIPLEXERS:
        return _WIDE_MULTIPLEXERS[part][pin]
    if part == "CARRY4":
        if pin in ("CIN", "CYINIT"):
            return f"CARRY_{pin}"
        return LETTERS[int(pin[-1])] + {"S": "O6", "DI": "CY0", "O": "XOR", "CO": "CY"}[pin[:-1]]
    x = part[0]
    if part.endswith("FF"):
        return {"CK": "CLK", "CE": "FF_CE", "SR": "FF_SR", "D": f"{part}_D", "Q": f"{part[:-2]}Q"}[pin]
    if pin.startswith("A"):
        return x + pin[1]
    if pin.startswith("WA"):  # A memory is written at the address on the last LUT's inputs.
        return {"WA7": "CX", "WA8": "BX"}.get(pin, f"D{pin[2]}")
    return {"CLK": "CLK", "WE": "LUT_WE", "DI2": f"{x}X"}.get(pin, x + pin)


def connections(features: dict[str, int], empty_luts: str) -> Iterator[tuple[str, str]]:
    """Each wire that a slice drives, with the wire or the constant that drives it.

    features:    Its own, without their prefix.
    empty_luts:  The letters of the LUTs that hold no cell.
    """
    yield "COUT", "DCY"
    yield "FF_CE", "CE" if "CEUSEDMUX" in features else HIGH
    yield "FF_SR", "SR" if "SRUSEDMUX" in features else LOW
    yield "LUT_WE", "CE" if "WEMUX.CE" in features else "WE"
    if "PRECYINIT.CIN" in features:
        yield "CARRY_CIN", "CIN"
    elif "PRECYINIT.AX" in features:
        yield "CARRY_CYINIT", "AX"
    else:
        yield "CARRY_CYINIT", HIGH if "PRECYINIT.C1" in features else LOW

    for x in LETTERS:
        yield x, f"{x}O6"
        yield f"{x}CY0", f"{x}O5" if f"CARRY4.{x}CY0" in features else f"{x}X"
        has_own_data = x == "D" or f"{x}LUT.DI1MUX.{x}I" in features
        yield f"{x}DI1", f"{x}I" if has_own_data else "BDI1" if x == "A" else "DI"
        if x in empty_luts and (pin := _PASSES.get(features.get(f"{x}LUT.INIT", 0))):
            yield f"{x}O6", f"{x}{pin}"

    for feature in features:
        x, (multiplexer, _, choice) = feature[0], feature[1:].partition(".")
        if multiplexer == "5FFMUX":
            yield f"{x}5FF_D", f"{x}O5" if choice == "IN_A" else f"{x}X"
        elif multiplexer in ("FFMUX", "OUTMUX"):
            source = choice if choice in (f"{x}X", f"{x}5Q") else x + choice
            yield f"{x}FF_D" if multiplexer == "FFMUX" else f"{x}MUX", source
