"""Modular arithmetic on single coefficients."""
