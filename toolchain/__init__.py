"""Running and caching GCC, Verilator, Yosys and nextpnr. It knows no coprocessor, and is private."""
