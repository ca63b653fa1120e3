"""The coprocessor. It knows no SoC, CPU or board. Private to LitePQC."""
