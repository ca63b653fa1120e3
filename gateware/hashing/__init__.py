"""Keccak, the seed registers and the comparator: the units that work on bytes."""
