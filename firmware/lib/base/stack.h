/* The stack: whether it has room for a call, and clearing what a call left on it. */
#ifndef PQC_STACK_H
#define PQC_STACK_H

#include "options.h"

/* The CPU back end's calls go 448 bytes deep at -Os, and an interrupt may add 256. */
#ifndef PQC_BURN_BYTES
#define PQC_BURN_BYTES 704
#endif

/* The most that a back end takes below the function that calls it, with an interrupt. */
#define PQC_HW_STACK_BYTES 256
#define PQC_CPU_STACK_BYTES (PQC_BURN_BYTES + 128)

/* Whether secrets pass through the CPU on this path, so that a call goes deep and burns the stack. */
PQC_INLINE bool pqc_cpu_computes(unsigned path)
{
    return PQC_CPU_HELPS || path != PQC_PATH_HW;
}

PQC_INLINE size_t pqc_backend_stack_bytes(unsigned path)
{
    return pqc_cpu_computes(path) ? PQC_CPU_STACK_BYTES : PQC_HW_STACK_BYTES;
}

PQC_INLINE uintptr_t pqc_stack_pointer(void)
{
#ifdef __riscv /* The portable way costs the caller a stack frame. */
    uintptr_t sp;
    __asm__ volatile("mv %0, sp" : "=r"(sp));
    return sp;
#else
    return (uintptr_t)__builtin_frame_address(0);
#endif
}

/* Whether the stack can grow by `bytes` without passing `limit`, which it never does if that lies above it.
 */
PQC_INLINE bool pqc_stack_clears(const void *limit, size_t bytes)
{
    return pqc_stack_pointer() - (uintptr_t)limit >= bytes;
}

/* LiteX's linker scripts put the stack above the variables, and name their end so. Elsewhere this is NULL. */
extern char _ebss[] __attribute__((weak));

/* False if `bytes` more of stack would run into the variables, as far as the library can tell. */
PQC_INLINE bool pqc_stack_has_room(size_t bytes)
{
    return pqc_stack_clears(_ebss, bytes);
}

/* For a function that must leave no secret in the scratch registers: "all-gpr", or its own "used-gpr". */
#if __has_attribute(zero_call_used_regs)
#define PQC_CLEARS_REGISTERS(which) __attribute__((noinline, zero_call_used_regs(which)))
#else
#define PQC_CLEARS_REGISTERS(which) __attribute__((noinline))
#endif

/* Zeroes the stack below the caller, where functions that have returned may have left secrets. */
void pqc_burn_stack(void);

#endif
