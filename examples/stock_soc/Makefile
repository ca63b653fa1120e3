# Ordinary LiteX firmware, linked like LiteX's bare-metal demo. soc.py runs this in <output>/firmware.
include ../software/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak
include litepqc/litepqc.mk

VPATH = $(dir $(firstword $(MAKEFILE_LIST))):$(CPU_DIRECTORY)
CFLAGS += $(LITEPQC_CFLAGS) -ffunction-sections -fdata-sections -DPQC_SETS='(1<<PQC_MLKEM768)' -DPQC_WITH_CPU=0

main.bin: main.elf
	$(OBJCOPY) -O binary $< $@

main.elf: crt0.o main.o $(LITEPQC_OBJECTS)
	$(CC) $(LDFLAGS) -T $(SOC_DIRECTORY)/software/demo/linker.ld -N -o $@ $^ -Wl,--gc-sections \
		$(PACKAGES:%=-L../software/%) -Wl,--whole-archive $(LIBS:lib%=-l%)

%.o: %.c
	$(compile)

%.o: %.S
	$(assemble)
