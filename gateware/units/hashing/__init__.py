"""Keccak and the comparator: the units that work on bytes."""
