/* The rig's hold on the CPU: what a call leaves in the registers, and trap entries that are not careful. */

#define IRQ_MASK 0xbc0 /* VexRiscv's own. */

    .text

/* Calls rig_callee with this call's arguments and stack, and fills rig_registers when that returns: x1 to x31
 * from index 1, and then the CSRs in the order of watcher.py. */
    .global rig_call_and_record
rig_call_and_record:
    sw ra, return_address, t0
    lw ra, rig_callee
    .irp register, t0, t1, t2, t3, t4, t5, t6 /* The rig may have left a request's bytes in these. */
    li \register, 0
    .endr
    .irp csr, mscratch, mepc, mcause, mtval
    csrw \csr, zero
    .endr
    jalr ra
    la ra, rig_registers
    .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    sw x\n, 4 * \n(ra)
    .endr
    .set offset, 4 * 32
    .irp csr, mstatus, misa, mie, mtvec, mscratch, mepc, mcause, mtval, IRQ_MASK
    csrr t0, \csr
    sw t0, offset(ra)
    .set offset, offset + 4
    .endr
    lw ra, return_address
    ret

    .macro caller_saved operation
    .set offset, 0
    .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \operation \register, offset(sp)
    .set offset, offset + 4
    .endr
    .endm

/* A planted fault, which frees a register as many trap entries do, and leaves its value behind. */
    .global rig_trap_through_mscratch
rig_trap_through_mscratch:
    csrw mscratch, t0

/* As LiteX's trap entry does, this leaves the saved registers on the stack. */
    .global rig_trap_keeping_frame
rig_trap_keeping_frame:
    addi sp, sp, -64
    caller_saved sw
    call machine_interrupt
    caller_saved lw
    addi sp, sp, 64
    mret

    .bss
    .balign 4
return_address:
    .word 0
