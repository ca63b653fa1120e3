"""`litepqc profile`: where the cycles of one operation go."""
