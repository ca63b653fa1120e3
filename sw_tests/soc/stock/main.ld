/* Code and constants in ROM, and the rest in 32 KiB of SRAM, which a simulator starts as zeros. */
ENTRY(_start)

SECTIONS
{
    .text 0 : { KEEP(*(.text.start)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss 0x10000000 (NOLOAD) : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    _stack_top = 0x10008000;
}

ASSERT(SIZEOF(.data) == 0, "nothing copies initial values to SRAM")
