/* The roundings of model/formats/roundings.py, and the checks of a norm. None divides, or ends early. */
#include "wide.h"

#if PQC_SIGNS

#define N PQC_WIDE_N

typedef struct {
    uint32_t high, low; /* The low part is signed. */
} parts;

PQC_INLINE parts decompose(uint32_t x, pqc_rounding r)
{
    uint32_t high = (uint32_t)(((uint64_t)x * r.factor + r.bias) >> PQC_ROUNDING_SHIFT);
    uint32_t wraps = ~pqc_negative(high - r.steps);
    return (parts){.high = high & ~wraps, .low = x - high * r.step + wraps};
}

void pqc_wide_high(pqc_wide *d, const pqc_wide *a, unsigned rounding)
{
    pqc_rounding r = pqc_roundings[rounding - 1];
    for (size_t i = 0; i < N; i++)
        d[i] = decompose(a[i], r).high;
}

void pqc_wide_use_hint(pqc_wide *d, const pqc_wide *a, const pqc_wide *hints, unsigned rounding)
{
    pqc_rounding r = pqc_roundings[rounding - 1];
    for (size_t i = 0; i < N; i++) {
        parts x = decompose(a[i], r);
        uint32_t change = (pqc_negative(x.low - 1) | 1) & pqc_negative(0u - hints[i]);
        d[i] = pqc_lift(pqc_lift(x.high + change, r.steps) - r.steps, r.steps);
    }
}

uint32_t pqc_wide_reaches(const pqc_wide *a, uint32_t bound)
{
    uint32_t reached = 0;
    for (size_t i = 0; i < N; i++)
        reached |= (bound - 1 - a[i]) & (a[i] - (PQC_WIDE_Q - bound + 1)); /* bound <= a <= q - bound */
    return reached >> 31;
}

uint32_t pqc_wide_low_reaches(const pqc_wide *a, unsigned rounding, uint32_t bound)
{
    pqc_rounding r = pqc_roundings[rounding - 1];
    uint32_t reached = 0;
    for (size_t i = 0; i < N; i++) {
        uint32_t low = decompose(a[i], r).low;
        reached |= (bound - 1 - low) | (bound - 1 + low);
    }
    return reached >> 31;
}

#endif
