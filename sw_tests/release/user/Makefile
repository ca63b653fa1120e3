# A user's firmware, linked against what write_library wrote. The test sets CC, INCLUDES, OPTIONS and SOURCES.
include litepqc/litepqc.mk

CFLAGS = -march=rv32im -misa-spec=2.2 -mabi=ilp32 -D__vexriscv__ -std=gnu11 -Os -ffreestanding $(INCLUDES) $(OPTIONS)
CFLAGS += $(LITEPQC_CFLAGS) -ffunction-sections -fdata-sections -Werror=implicit-function-declaration

main.elf: $(SOURCES) $(LITEPQC_OBJECTS) $(LITEPQC_SOURCES) $(LITEPQC_DIR)include/litepqc.h
	$(CC) $(CFLAGS) -nostdlib -Wl,--gc-sections,--entry=main -o $@ $(SOURCES) $(LITEPQC_OBJECTS) -lgcc
