#include "stack.h"

#if defined __riscv && !defined __riscv_32e

/* In assembly, because a compiler's frame has padding that it never writes. The registers are cleared before
 * the stack pointer moves, since an interrupt after that saves them below what is zeroed. */
__attribute__((naked, noinline)) void pqc_burn(__attribute__((unused)) size_t bytes)
{
    __asm__("   .irp name, t0, t1, t2, t3, t4, t5, t6, a2, a3, a4, a5, a6, a7\n"
            "   li   \\name, 0\n"
            "   .endr\n"
            "   mv   a1, sp\n"
            "   beqz a0, 2f\n"
            "   sub  a0, sp, a0\n"
            "   andi a0, a0, -16\n"
            "   mv   sp, a0\n"
            "1: sw   zero, 0(a0)\n"
            "   sw   zero, 4(a0)\n"
            "   sw   zero, 8(a0)\n"
            "   sw   zero, 12(a0)\n"
            "   addi a0, a0, 16\n"
            "   bltu a0, a1, 1b\n"
            "   mv   sp, a1\n"
            "2: ret");
}

#elif __has_attribute(zero_call_used_regs)

__attribute__((noinline, zero_call_used_regs("all-gpr"))) static void clear_registers(void)
{
    __asm__ volatile("" ::: "memory");
}

void pqc_burn(size_t bytes)
{
    clear_registers();
    uint8_t frames[bytes + 1];
    pqc_zero(frames, sizeof frames);
}

#else
_Static_assert(0, "on this CPU the library needs GCC 11 or Clang 15, to clear secrets from the registers");
#endif
