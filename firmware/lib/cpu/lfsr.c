/* model/formats/lfsr.py, so that both paths of a build with the insecure LFSR give the same bytes. */
#include "arithmetic.h"
#include "sponge.h"

#if PQC_INSECURE_LFSR

#define BITS 40

/* Advances x^40 + x^5 + x^4 + x^3 + 1 by at most 31 steps. */
PQC_INLINE uint64_t advance(uint64_t state, unsigned steps)
{
    uint64_t fresh = (state ^ state >> 3 ^ state >> 4 ^ state >> 5) & ((1u << steps) - 1);
    return state >> steps | fresh << (BITS - steps);
}

void pqc_lfsr_sample(const pqc_cpu_ring *r, uint16_t *d, const pqc_sampler *sampler)
{
    uint64_t state = pqc_sponge_word();
    state |= (uint64_t)(pqc_sponge_word() & 0xff) << 32;
    for (const uint16_t *end = d + r->n; d < end; state = advance(advance(state, BITS / 2), BITS / 2)) {
        uint32_t low = (uint32_t)state & ((1u << r->bits) - 1), sign = 0u - (low & 1), magnitude = 0;
        state = advance(state, 1);
        if (!sampler->thresholds) {
            *d = low;
            d += low < r->q;
            continue;
        }
        for (unsigned k = 0; k < sampler->count; k++)
            magnitude += ((sampler->thresholds[k] >> (63 - BITS)) - state) >> 63;
        *d++ = pqc_lift((magnitude ^ sign) - sign, r->q);
    }
}

#endif
