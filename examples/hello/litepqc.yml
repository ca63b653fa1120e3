# Optional settings that make this firmware small. docs/firmware.md lists the keys.
sets: [mlkem768]
cflags: ["-DPICOLIBC_INTEGER_PRINTF_SCANF"]  # Remove this to print floating point or 64-bit integers.

# On a profile that accelerates ML-KEM, as the default does, this line leaves out the CPU's version too.
# cpu_path: false
