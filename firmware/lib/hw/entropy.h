/* The driver of the SoC's entropy source. Its health tests are in the gateware. */
#ifndef PQC_ENTROPY_H
#define PQC_ENTROPY_H

#include "driver.h"

/* add_litepqc gives the source one name, and LitePQC's own SoC another. The console seeds the
 * generator itself, so its library is built without PQC_PLATFORM_ENTROPY. */
#if defined CSR_PQC_ENTROPY_BASE
#define PQC_ENTROPY_READ(csr) pqc_entropy_##csr##_read()
#define PQC_ENTROPY_BIT(field) (1u << CSR_PQC_ENTROPY_STATUS_##field##_OFFSET)
#define PQC_ENTROPY_POLLS (2u * PQC_ENTROPY_WINDOW_CYCLES)
#elif defined PQC_PLATFORM_ENTROPY
#define PQC_ENTROPY_READ(csr) entropy_##csr##_read()
#define PQC_ENTROPY_BIT(field) (1u << CSR_ENTROPY_STATUS_##field##_OFFSET)
#define PQC_ENTROPY_POLLS (2u * ENTROPY_WINDOW_CYCLES)
#endif

#ifdef PQC_ENTROPY_READ
#define PQC_HAS_ENTROPY 1

/* Bytes of raw samples that seed the generator: twice what the assumed entropy needs. */
#define PQC_ENTROPY_BYTES 128

PQC_INLINE bool pqc_entropy_healthy(void)
{
    return !(PQC_ENTROPY_READ(status) & PQC_ENTROPY_BIT(FAILED));
}

/* The latest samples, or 0 if they were taken. */
PQC_INLINE uint32_t pqc_entropy_take(void)
{
    return PQC_ENTROPY_READ(data);
}

/* Waits for a status bit, for at least twice as long as the start-up test takes. */
static inline bool pqc_entropy_await(uint32_t bit)
{
    for (uint32_t polls = 0; !(PQC_ENTROPY_READ(status) & bit); polls++) {
        if (polls == PQC_ENTROPY_POLLS)
            return false;
    }
    return true;
}

/* Consecutive samples, healthy or not, the earliest in bit 0. False if none come. */
static inline bool pqc_entropy_read(uint8_t *samples, size_t size)
{
    uint32_t word = 0;
    for (size_t i = 0; i < size; i++, word >>= 8) {
        if (i % 4 == 0) {
            if (!pqc_entropy_await(PQC_ENTROPY_BIT(VALID)))
                return false;
            word = pqc_entropy_take();
        }
        samples[i] = (uint8_t)word;
    }
    return true;
}

/* Samples that passed the tests. False if a test fails, or if none come. */
static inline bool pqc_entropy_gather(uint8_t samples[PQC_ENTROPY_BYTES])
{
    return pqc_entropy_healthy() && pqc_entropy_await(PQC_ENTROPY_BIT(STARTED)) &&
           pqc_entropy_read(samples, PQC_ENTROPY_BYTES) && pqc_entropy_healthy();
}
#else
#define PQC_HAS_ENTROPY 0
#endif

#endif
