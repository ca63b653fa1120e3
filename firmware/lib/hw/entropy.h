/* The SoC's entropy source, for the generator. Its health tests are in the gateware. */
#ifndef PQC_ENTROPY_H
#define PQC_ENTROPY_H

#include "driver.h"

/* add_litepqc gives the source one name, and LitePQC's own SoC, whose console drives it itself, another. */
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

/* Words of raw samples that seed the generator: twice what the assumed entropy needs. */
#define PQC_ENTROPY_WORDS 32

PQC_INLINE bool pqc_entropy_healthy(void)
{
    return !(PQC_ENTROPY_READ(status) & PQC_ENTROPY_BIT(FAILED));
}

/* The latest samples, or 0 if they were taken. */
PQC_INLINE uint32_t pqc_entropy_take(void)
{
    return PQC_ENTROPY_READ(data);
}

/* Waits for samples that passed the tests. False if a test fails, or if none come for at least twice as long
 * as the start-up test takes. */
static inline bool pqc_entropy_gather(uint32_t samples[PQC_ENTROPY_WORDS])
{
    const uint32_t ready = PQC_ENTROPY_BIT(STARTED) | PQC_ENTROPY_BIT(VALID);
    for (size_t i = 0; i < PQC_ENTROPY_WORDS && pqc_entropy_healthy(); i++) {
        for (uint32_t polls = 0; (PQC_ENTROPY_READ(status) & ready) != ready; polls++) {
            if (polls == PQC_ENTROPY_POLLS)
                return false;
        }
        samples[i] = pqc_entropy_take();
    }
    return pqc_entropy_healthy();
}
#else
#define PQC_HAS_ENTROPY 0
#endif

#endif
