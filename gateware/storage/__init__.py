"""The polynomial slots, the ways to reach them, and memories that wipe themselves."""
