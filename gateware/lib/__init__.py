"""Circuits and helpers that know nothing of the coprocessor."""
