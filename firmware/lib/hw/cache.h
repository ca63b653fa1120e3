/* Making the CPU see what DMA wrote.
 *
 * The data cache writes through, so it only has to be emptied, which takes 130 cycles. That can happen while
 * the coprocessor works, provided that the CPU reads no memory from then until it is done. A polling loop
 * reads none, but an interrupt handler might read a neighbour of an output; if one ran, the cache is emptied
 * again.
 */
#ifndef PQC_CACHE_H
#define PQC_CACHE_H

#include "registers.h"

#include <system.h>

PQC_INLINE void pqc_cache_flush(void)
{
    if (PQC_HW_DMA)
        flush_cpu_dcache();
    PQC_BARRIER();
}

#if PQC_HW_DMA && defined(__vexriscv__) && defined(CONFIG_CPU_HAS_DCACHE) && defined(__OPTIMIZE__)

#include <irq.h>

/* Every trap sets mepc. While interrupts are on it holds nothing that is needed, so it can serve as a seal.
 */
PQC_INLINE uint32_t pqc_cache_before_wait(void)
{
    if (irq_getie())
        csrw(mepc, 0);
    uint32_t seal = csrr(mepc);
    PQC_BARRIER();
    pqc_cache_flush();
    return seal;
}

/* Whether the cache is now fresh. The remedy is left to a distant caller, because VexRiscv starts a flush
 * that comes just after a branch even when the branch skips it. */
PQC_INLINE bool pqc_cache_after_wait(uint32_t seal)
{
    PQC_BARRIER();
    return csrr(mepc) == seal;
}

#else

PQC_INLINE uint32_t pqc_cache_before_wait(void)
{
    return 0;
}

PQC_INLINE bool pqc_cache_after_wait(uint32_t seal)
{
    (void)seal;
    pqc_cache_flush();
    return true;
}

#endif

#endif
