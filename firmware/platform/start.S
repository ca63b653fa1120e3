/* The reset and trap vectors. */

#include <generated/pqc_image.h>
#include <generated/pqc_soc.h>

#if SOC_HAS_STORAGE
#define HANDOVER_BYTES FIRMWARE_HANDOVER_BYTES
#else
#define HANDOVER_BYTES 0
#endif

#define MACHINE_EXTERNAL_INTERRUPT 0x800

    /* The linker would give no memory to thread-local variables that are all zeros, as picolibc's errno is. */
    .section .tdata.start, "awT", @progbits
    .byte 0

    .section .text._start, "ax"
    .global _start
_start:
    j reset

    /* The rest of struct firmware_header, for `litepqc image` and the loader. */
    .ascii FIRMWARE_MAGIC
    .word _data_end - _start, RAM_BYTES, SOC_DIGEST, SOC_PERIPHERALS, HANDOVER_BYTES
1:  .ascii SOC_NAME
    .zero FIRMWARE_SOC_NAME_BYTES - (. - 1b)

    /* The loader fills this in, so it lies where nothing below zeroes or restores it. */
    .global pqc_handover
pqc_handover:
    .fill HANDOVER_BYTES

reset:
    csrw mstatus, zero
    csrw mscratch, zero
    csrw mcycle, zero /* A reset leaves the counter running. */
    csrw mcycleh, zero
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    la tp, __tls_base
    la sp, _stack_top
    la t0, trap
    csrw mtvec, t0

    /* The first boot saves the variables' initial values, and each later one restores them. */
    la a0, _data_start
    la a1, _data_end
    sub a2, a1, a0 /* memcpy's arguments for restoring: the copy begins where the variables end. */
    la s0, _data_is_saved
    lw t0, 0(s0)
    bnez t0, 1f
    mv a1, a0
    add a0, a0, a2
1:  call memcpy
    sw s0, 0(s0) /* Not zero. Until now no variable has changed, so an earlier reset does no harm. */

    /* Zero the stack as well as .bss, since a reset may have cut an operation short. */
    la t0, __bss_start
2:  sw zero, 0(t0)
    sw zero, 4(t0)
    addi t0, t0, 8
    bltu t0, sp, 2b

    li t0, MACHINE_EXTERNAL_INTERRUPT
    csrw mie, t0
    tail machine_start

    .macro caller_saved operation
    .set offset, 0
    .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \operation \register, offset(sp)
    .set offset, offset + 4
    .endr
    .endm

    .balign 4
trap:
    csrw mscratch, t0
    csrr t0, mcause
    bgez t0, exception
    csrrw t0, mscratch, zero /* t0 may hold a secret. */
    addi sp, sp, -64
    caller_saved sw
    call machine_interrupt
    caller_saved lw
    /* The registers may have held secrets, and this is below any stack that the interrupted code wipes. */
    .rept 16
    sw zero, 0(sp)
    addi sp, sp, 4
    .endr
    mret

    /* The stack pointer may be what went wrong. */
exception:
    csrw mscratch, zero
    la sp, _stack_top
    mv a0, ra
    tail machine_exception
