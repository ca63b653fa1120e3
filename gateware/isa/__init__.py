"""What firmware sees of the coprocessor: its commands, faults and registers."""
