"""The entropy source: ring oscillators, and the health tests on their samples."""
