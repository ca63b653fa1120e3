"""The units that carry out commands, each one job at a time."""
