/* The entropy source, through the library's driver. */
#ifndef PQC_PLATFORM_ENTROPY
#define PQC_PLATFORM_ENTROPY
#endif

#include <generated/csr.h> /* A library with no coprocessor does not include it. */
#include <generated/soc.h>
#include <string.h>

#include "hw/entropy.h"
#include "platform.h"

_Static_assert(PLATFORM_ENTROPY_BYTES == PQC_ENTROPY_BYTES, "the driver gathers a seed of another size");

bool platform_raw_samples(uint8_t *samples, size_t size)
{
    return pqc_entropy_read(samples, size);
}

bool platform_entropy_failed(void)
{
    return !pqc_entropy_healthy();
}

bool platform_entropy(uint8_t samples[PLATFORM_ENTROPY_BYTES])
{
    if (pqc_entropy_gather(samples))
        return true;
    memset(samples, 0, PLATFORM_ENTROPY_BYTES);
    return false;
}
