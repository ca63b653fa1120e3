/* The CPU has no memory protection. So a user's code is compiled with -pg, which makes each function call
 * _mcount once it has taken its frame, and before it fills it. */

    .section .text._mcount, "ax"
    .global _mcount
_mcount:
    la t0, _stack_limit
    bltu sp, t0, 1f
    ret
1:  la sp, _stack_top
    addi a0, ra, -4
    tail program_stack_overflow
