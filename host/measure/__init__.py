"""Measuring cycles, area and clocks, and reporting them. No command that handles keys needs this."""
