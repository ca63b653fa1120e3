/* The transforms of model/ntt.py for a prime from 2^14 to 2^16.
 *
 * Sums of such residues do not fit 16 bits, so unlike ntt.c this reduces after every step. Each value that
 * goes into pqc_times is then below q, and q^2 < 2^32 meets its condition.
 */
#include "arithmetic.h"

PQC_INLINE uint32_t add(uint32_t a, uint32_t b, uint32_t q)
{
    return pqc_lift(a + b - q, q);
}

PQC_INLINE uint32_t sub(uint32_t a, uint32_t b, uint32_t q)
{
    return pqc_lift(a - b, q);
}

/* (a * b + c) mod q. That is below q^2, and Barrett's estimate of its quotient leaves less than 2q. */
PQC_INLINE uint32_t multiply_add(const pqc_transform *t, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t x = a * b + c, quotient = pqc_high(x, t->one - 1);
    return pqc_lift(x - quotient * t->q - t->q, t->q);
}

void pqc_ntt_large_forward(const pqc_transform *t, uint16_t *a)
{
    const uint32_t q = t->q;
    for (size_t level = 0; level < t->levels; level++) {
        size_t blocks = (size_t)1 << level, span = t->n >> (level + 1);
        for (size_t block = 0; block < blocks; block++) {
            uint32_t w = t->twiddles[blocks + block];
            for (uint16_t *p = a + 2 * span * block, *end = p + span; p < end; p++) {
                uint32_t u = p[0], v = pqc_times(p[span], w, q);
                p[0] = add(u, v, q);
                p[span] = sub(u, v, q);
            }
        }
    }
}

void pqc_ntt_large_inverse(const pqc_transform *t, uint16_t *a)
{
    const uint32_t q = t->q;
    for (size_t level = t->levels; level-- > 0;) {
        size_t blocks = (size_t)1 << level, span = t->n >> (level + 1);
        for (size_t block = 0; block < blocks; block++) {
            uint32_t w = t->twiddles[2 * blocks - 1 - block];
            for (uint16_t *p = a + 2 * span * block, *end = p + span; p < end; p++) {
                uint32_t u = p[0], v = p[span];
                p[0] = add(u, v, q);
                p[span] = pqc_times(sub(v, u, q), w, q);
            }
        }
    }
    for (size_t i = 0; i < t->n; i++)
        a[i] = pqc_times(a[i], t->scale, q);
}

void pqc_ntt_large_pointwise(const pqc_transform *t, uint16_t *d, const uint16_t *a, const uint16_t *b,
                             const uint16_t *c)
{
    if (t->n >> t->levels == 1) {
        for (size_t i = 0; i < t->n; i++)
            d[i] = multiply_add(t, a[i], b[i], c ? c[i] : 0);
        return;
    }
    /* Pairs are residues modulo x^2 - w, then x^2 + w. */
    for (size_t i = 0; i < t->n; i += 2) {
        uint32_t a0 = a[i], a1 = a[i + 1], b0 = b[i], b1 = b[i + 1];
        uint32_t folded = pqc_times(a1, t->twiddles[t->n / 4 + i / 4], t->q);
        if (i & 2)
            folded = sub(0, folded, t->q);
        d[i] = multiply_add(t, a0, b0, multiply_add(t, folded, b1, c ? c[i] : 0));
        d[i + 1] = multiply_add(t, a0, b1, multiply_add(t, a1, b0, c ? c[i + 1] : 0));
    }
}
