/* Sums and products in a ring. Saber's modulus has no transform, so its products are made over the integers:
 * modulo two primes, joined by the Chinese remainder theorem. */
#include "arithmetic.h"

/* n * (q / 2) * 2^LIMB_BITS is less than half the product of the primes. */
#define LIMB_BITS 5

PQC_INLINE bool joins(const pqc_cpu_ring *r)
{
    return PQC_KEEPS_RINGS_OF(PQC_SABER_SETS) && r->join;
}

void pqc_ring_add(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b)
{
    uint32_t q = r->q;
    for (const uint16_t *end = a + r->n; a < end; a += 2, b += 2, d += 2) {
        uint32_t x0 = a[0] + b[0] - q, x1 = a[1] + b[1] - q;
        d[0] = pqc_lift(x0, q);
        d[1] = pqc_lift(x1, q);
    }
}

void pqc_ring_sub(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b)
{
    uint32_t q = r->q;
    for (const uint16_t *end = a + r->n; a < end; a += 2, b += 2, d += 2) {
        uint32_t x0 = a[0] - b[0], x1 = a[1] - b[1];
        d[0] = pqc_lift(x0, q);
        d[1] = pqc_lift(x1, q);
    }
}

static void move(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a)
{
    for (size_t i = 0, n = d == a ? 0 : r->n; i < n; i++)
        d[i] = a[i];
}

void pqc_ring_forward(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a)
{
    if (joins(r)) {
        uint32_t n = r->n, half = r->q / 2, q1 = r->transform.q, q2 = r->second.q;
        for (size_t i = 0; i < n; i++) {
            uint32_t centred = (a[i] ^ half) - half;
            d[i] = centred + q1;
            d[n + i] = centred + q2;
        }
        pqc_ntt_forward(&r->second, d + n);
    } else {
        move(r, d, a);
    }
    pqc_ntt_forward(&r->transform, d);
}

void pqc_ring_inverse(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a)
{
    move(r, d, a);
    pqc_ntt_inverse(&r->transform, d);
    if (!joins(r))
        return;
    uint32_t n = r->n, mask = r->q - 1u, join = r->join, q1 = r->transform.q, q2 = r->second.q;
    move(r, d + n, a + n);
    pqc_ntt_inverse(&r->second, d + n);
    for (size_t i = 0; i < n; i++) {
        uint32_t multiple = pqc_times(d[n + i] + q2 - d[i], join, q2);
        multiple -= q2 & pqc_negative(q2 / 2 - multiple);
        d[i] = (d[i] + q1 * multiple) & mask;
    }
}

void pqc_ring_pointwise(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b,
                        const uint16_t *c)
{
    pqc_ntt_pointwise(&r->transform, d, a, b, c);
    if (joins(r))
        pqc_ntt_pointwise(&r->second, d + r->n, a + r->n, b + r->n, c ? c + r->n : NULL);
}

/* Whether all of b is within 2^LIMB_BITS of zero. That one bit is public, as on a multiplier that refuses a
 * large factor. */
static bool is_small(const pqc_cpu_ring *r, const uint16_t *b)
{
    uint32_t seen = 0;
    for (size_t i = 0, n = r->n; i < n; i++)
        seen |= b[i] + (1u << LIMB_BITS);
    uint32_t large = (0u - ((seen & (r->q - 1u)) >> (LIMB_BITS + 1))) >> 31;
    PQC_DECLASSIFY(&large, sizeof large);
    return !large;
}

void pqc_ring_product(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b, uint16_t *x,
                      uint16_t *y)
{
    pqc_ring_forward(r, x, a);
    if (!joins(r) || is_small(r, b)) {
        pqc_ring_forward(r, d, b);
        pqc_ring_pointwise(r, d, d, x, NULL);
        pqc_ring_inverse(r, d, d);
        return;
    }
    for (unsigned shift = 0; shift < r->bits; shift += LIMB_BITS) {
        for (size_t i = 0; i < r->n; i++)
            y[i] = b[i] >> shift & ((1u << LIMB_BITS) - 1);
        pqc_ring_forward(r, y, y);
        pqc_ring_pointwise(r, y, y, x, NULL);
        pqc_ring_inverse(r, y, y);
        for (size_t i = 0; i < r->n; i++)
            d[i] = ((shift ? d[i] : 0u) + ((uint32_t)y[i] << shift)) & (r->q - 1u);
    }
}
