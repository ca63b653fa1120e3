"""What `litepqc bench` measures: the CPU alone against the coprocessor."""
