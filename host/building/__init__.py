"""`litepqc build`: its flags, and what it does for a board and for the simulator."""
