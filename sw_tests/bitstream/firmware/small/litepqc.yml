# The same firmware for the loader, which takes about 50 cycles to read each byte of it from the flash.
profile: nist
sources: [../main.c]
sets: [mlkem768, mldsa44]
cpu_path: false
