"""Our own names for the nets and cells of a netlist, most of which the tools have named."""

import re

from litepqc.toolchain.xc7.netlist import Cell, Netlist
from litepqc.toolchain.xc7.numbering import Numbered


class Names:
    """Looks names up in Yosys's netlist, which has every name of a net where nextpnr keeps any one."""

    def __init__(self, synthesised: Netlist, numbered: Numbered) -> None:
        verilog = {
            name: numbered.with_names(text) for name, text in numbered.design.items() if name.endswith(".v")
        }
        self._lines = {name: text.splitlines() for name, text in verilog.items()}
        # LiteX writes all its clocked logic last, and SpinalHDL uses <= nowhere else.
        clocked = "".join(text.partition("always @(posedge")[2] for text in verilog.values())
        self._registers = set(re.findall(r"(?m)^\s*(\w+)(?:\[.*?\])? <= ", clocked))
        self._best: dict[str, str] = {}
        for aliases in synthesised.aliases.values():
            if ours := [numbered.with_names(alias) for alias in aliases if "$" not in alias]:
                self._best |= dict.fromkeys(aliases, min(ours, key=self._rank))

    def _rank(self, alias: str) -> tuple[bool, bool, int, str]:
        """A register's own name is best, and worst is one that a generator of Verilog made up."""
        signal = alias.partition("[")[0].rpartition(".")[2]
        made_up = re.search(r"^_zz_|array_muxed|slice_proxy", signal) is not None
        return signal not in self._registers, made_up, len(alias), alias

    def net(self, aliases: list[str]) -> str:
        """The signal on a net with these names, or "" for one that synthesis made."""
        originals = (re.sub(r"(\$legal\d+)+$", "", alias) for alias in aliases)  # nextpnr's copy of a net.
        return next((self._best[alias] for alias in originals if alias in self._best), "")

    def cell(self, cell: Cell, netlist: Netlist) -> str:
        """The memory or product that a cell is part of, or else the signal that it drives."""
        if cell.kind.startswith("RAM"):
            return re.split(r"\.\d+\.\d+", cell.name)[0]
        if cell.kind.startswith("DSP") and (product := self._assigned_at(cell.name)):
            return product
        driven = (self.net(netlist.aliases.get(net, [])) for net in cell.outputs.values())
        return next(filter(None, driven), "")

    def _assigned_at(self, cell: str) -> str:
        """Yosys names an operator's cell after its line, as in $top.v:10$mul$57."""
        place = re.search(r"\$([\w.]+\.v):(\d+)", cell)
        if not place or place[1] not in self._lines:
            return ""
        target = re.search(r"(\w+)(?:\[.*?\])? <?= ", self._lines[place[1]][int(place[2]) - 1])
        return target[1] if target else ""
