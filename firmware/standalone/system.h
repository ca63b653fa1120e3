/* Stands in for LiteX's <system.h> in a design that has only the coprocessor from `litepqc gen`. */
#ifndef LITEPQC_SYSTEM_H
#define LITEPQC_SYSTEM_H

#include <stdint.h>

/* You supply this. It must make what the DMA wrote visible to the CPU: invalidate the data cache, which must
 * write through. Without a data cache it does nothing. */
void flush_cpu_dcache(void);

#ifndef CSR_ACCESSORS_DEFINED
#define CSR_ACCESSORS_DEFINED

static inline void csr_write_simple(uint32_t value, uintptr_t address)
{
    *(volatile uint32_t *)address = value;
}

static inline uint32_t csr_read_simple(uintptr_t address)
{
    return *(volatile uint32_t *)address;
}
#endif

#endif
