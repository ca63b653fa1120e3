"""Polynomials to bytes and back."""
