/* The whole firmware in one RAM. The build defines the names in capitals, and checks that the stack has room. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

PHDRS { code PT_LOAD; variables PT_LOAD; }

SECTIONS
{
    . = RAM_ORIGIN;
    .text : { KEEP(*(.text.start)) *(.text .text.*) } :code
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) . = ALIGN(8); }

    /* Nothing reloads the RAM at a reset, so the initial values of the variables are kept apart from them. */
    _data_image = .;
    . += SIZEOF(.data);
    .data ALIGN(8) : AT(_data_image) {
        _data_start = .;
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(8);
        _data_end = .;
    } :variables
    .bss (NOLOAD) : {
        __global_pointer$ = . + 0x400;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
    }
    _ebss = .;
    _stack_bottom = .;
    PROVIDE(_stack_limit = _stack_bottom + SPARE_STACK_BYTES);
    _stack_top = RAM_ORIGIN + RAM_BYTES;

    /DISCARD/ : { *(.eh_frame .comment) }
}
