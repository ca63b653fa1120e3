/* The stack: whether it has room for a call, and clearing what a call left on it. */
#ifndef PQC_STACK_H
#define PQC_STACK_H

#include "options.h"

/* How deep the CPU back end's calls go, by GCC 12's -fcallgraph-info=su, and 256 bytes for an interrupt. */
#ifndef PQC_BURN_BYTES
#if defined __OPTIMIZE_SIZE__
#define PQC_BURN_BYTES (464 + 256)
#elif defined __OPTIMIZE__
#define PQC_BURN_BYTES (528 + 256)
#else
#define PQC_BURN_BYTES (2912 + 256)
#endif
#endif

/* The stack in which an interrupt saves the registers. It may be 0 if the interrupt's exit zeroes that. */
#ifndef PQC_FRAME_BYTES
#define PQC_FRAME_BYTES 128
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

/* Zeroes the scratch registers, which a later call or interrupt would spill, and then `bytes` of the stack
 * below the caller. A function that has returned has put the other registers back as it found them. */
void pqc_burn(size_t bytes);

/* For what functions that have returned, and interrupts, may have left. */
PQC_INLINE void pqc_burn_stack(void)
{
    pqc_burn(PQC_BURN_BYTES);
}

/* For a secret that was only in registers, so that nothing but an interrupt can have put it on the stack. */
PQC_INLINE void pqc_burn_frame(void)
{
    pqc_burn(PQC_FRAME_BYTES);
}

#endif
