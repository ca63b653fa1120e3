"""`litepqc bench`: the CPU alone against the coprocessor."""
