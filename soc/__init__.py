"""The coprocessor inside a LiteX SoC."""
