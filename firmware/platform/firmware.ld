/* The whole firmware in one RAM. The build defines RAM_ORIGIN and RAM_BYTES. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

/* The self-test of the largest R-LWE set takes 6.5 KiB. */
MIN_STACK_BYTES = 8K;

SECTIONS
{
    . = RAM_ORIGIN;
    .text : { KEEP(*(.text.start)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) . = ALIGN(8); }

    /* Nothing reloads the RAM at a reset, so the initial values of the variables are kept apart from them. */
    _data_image = .;
    . += SIZEOF(.data);
    .data ALIGN(8) : AT(_data_image) {
        _data_start = .;
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(8);
        _data_end = .;
    }
    .bss (NOLOAD) : {
        __global_pointer$ = . + 0x400;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
    }
    _ebss = .;
    _stack_bottom = .;
    _stack_top = RAM_ORIGIN + RAM_BYTES;

    /DISCARD/ : { *(.eh_frame .comment) }
}

ASSERT(_stack_bottom + MIN_STACK_BYTES <= _stack_top, "the firmware with its stack does not fit the on-chip RAM")
