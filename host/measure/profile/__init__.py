"""What `litepqc profile` records: where the cycles of one operation go."""
