# Firmware that is linked like LiteX's bare-metal demo. printed.mk holds the integration guide's lines.
include ../software/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak

VPATH = $(CPU_DIRECTORY)
OBJECTS = crt0.o
include printed.mk

.SECONDARY:
main.elf: exchange.o

%.bin: %.elf
	$(OBJCOPY) -O binary $< $@

%.elf: %.o $(OBJECTS)
	$(CC) $(LDFLAGS) -T $(SOC_DIRECTORY)/software/demo/linker.ld -N -o $@ $^ -Wl,--gc-sections \
		$(PACKAGES:%=-L../software/%) -Wl,--whole-archive $(LIBS:lib%=-l%)

%.o: %.c
	$(compile)

%.o: %.S
	$(assemble)
