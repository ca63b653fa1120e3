"""Building firmware: the compiler and the linker, and the headers that are generated for it."""
