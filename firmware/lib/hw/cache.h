/* Making the CPU see what the DMA wrote.
 *
 * add_litepqc uses DMA only where the data cache is coherent, absent or writes through, so it is enough to
 * empty the cache once the coprocessor is done.
 */
#ifndef PQC_CACHE_H
#define PQC_CACHE_H

#include "registers.h"

#include <system.h>

PQC_INLINE void pqc_cache_flush(void)
{
    pqc_order_memory();
    if (PQC_HW_DMA)
        flush_cpu_dcache();
    PQC_BARRIER();
}

#endif
