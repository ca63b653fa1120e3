/* The distributions of ML-DSA's ring, drawn from the software sponge. */
#include "sponge.h"
#include "wide.h"

#if PQC_SIGNS

#define N PQC_WIDE_N
#define Q PQC_WIDE_Q

static uint32_t next_byte(void)
{
    if (pqc_sponge.position == pqc_sponge.rate)
        pqc_sponge_turn();
    return pqc_sponge.bytes[pqc_sponge.position++];
}

/* RejNTTPoly, from SHAKE128, whose block is a whole number of fields. The stream must be public. */
static void uniform(pqc_wide *d)
{
    const uint8_t *last = pqc_sponge.bytes + pqc_sponge.rate;
    for (const pqc_wide *end = d + N;; pqc_sponge_turn()) {
        for (const uint8_t *p = pqc_sponge.bytes; p < last; p += 3) {
            uint32_t value = (uint32_t)(p[0] | p[1] << 8 | p[2] << 16) & ((1u << PQC_WIDE_BITS) - 1);
            *d = value;
            d += value < Q;
            if (d == end)
                return;
        }
    }
}

/* RejBoundedPoly. Its time shows which fields are dropped, and nothing of those that are kept. */
static void bounded(pqc_wide *d, const pqc_wide_sampler *sampler)
{
    uint32_t eta = sampler->eta, held = 0;
    bool holding = false;
    for (const pqc_wide *end = d + N; d < end; holding = !holding) {
        held = holding ? held >> 4 : next_byte();
        uint32_t field = held & 15, kept = (field - sampler->kept) >> 31;
        *d = pqc_lift(eta - field + (field * sampler->reciprocal >> 10) * (2 * eta + 1), Q);
        PQC_DECLASSIFY(&kept, sizeof kept);
        d += kept;
    }
}

/* SampleInBall. The stream must be public. */
static void challenge(pqc_wide *d, uint32_t tau)
{
    uint64_t signs = pqc_sponge.lanes[0];
    pqc_sponge.position = sizeof signs;
    pqc_zero(d, N * sizeof *d);
    for (uint32_t i = N - tau; i < N; i++, signs >>= 1) {
        uint32_t j;
        do
            j = next_byte();
        while (j > i);
        d[i] = d[j];
        d[j] = signs & 1 ? Q - 1 : 1;
    }
}

void pqc_wide_sample(pqc_wide *d, unsigned distribution)
{
    const pqc_wide_sampler *sampler = pqc_wide_samplers;
    while (sampler->distribution != distribution)
        sampler++;
    if (sampler->tau)
        challenge(d, sampler->tau);
    else if (sampler->eta)
        bounded(d, sampler);
    else
        uniform(d);
}

#endif
