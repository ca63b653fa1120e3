/* The transforms of model/ntt.py, two levels to a pass, with lazy reduction.
 *
 * That needs 4q to fit 16 bits. A larger prime goes to ntt_large.c, which only a build that has one links.
 */
#include "arithmetic.h"

PQC_INLINE bool is_large(const pqc_transform *t)
{
    return PQC_CPU_LARGE_PRIMES && t->large;
}

/* Multiplies by a constant, which also reduces fully. */
static void scale(uint16_t *a, size_t n, uint32_t factor, uint32_t q)
{
    for (const uint16_t *end = a + n; a < end; a += 4) {
        uint32_t x0 = a[0], x1 = a[1], x2 = a[2], x3 = a[3];
        a[0] = pqc_times(x0, factor, q);
        a[1] = pqc_times(x1, factor, q);
        a[2] = pqc_times(x2, factor, q);
        a[3] = pqc_times(x3, factor, q);
    }
}

void pqc_ntt_forward(const pqc_transform *t, uint16_t *a)
{
    if (is_large(t)) {
        pqc_ntt_large_forward(t, a);
        return;
    }
    const uint32_t *w = t->twiddles, q = t->q, one = t->one;
    size_t blocks = 1, size = t->n, levels = t->levels;

    if (levels & 1) { /* In: below q. Out: below 2q. */
        blocks = 2, size /= 2;
        uint32_t w1 = w[1];
        for (uint16_t *p = a; p < a + size; p++) {
            uint32_t u = p[0], v = pqc_times(p[size], w1, q);
            p[0] = u + v;
            p[size] = u + q - v;
        }
    }
    for (; levels >= 2; levels -= 2, blocks *= 4, size /= 4) { /* In: 16 bits. Out: below 3q. */
        size_t span = size / 4;
        uint16_t *p = a;
        for (size_t k = blocks; k < 2 * blocks; k++, p += 3 * span) {
            uint32_t outer = w[k], left = w[2 * k], right = w[2 * k + 1];
            const uint16_t *end = p + span;
            do {
                uint32_t x0 = p[0], x1 = p[span], x2 = p[2 * span], x3 = p[3 * span];
                x3 = pqc_times(x3, outer, q);
                x2 = pqc_times(x2, outer, q);
                x0 = pqc_times(x0, one, q);
                uint32_t y1 = pqc_times(x1 + x3, left, q), y3 = pqc_times(x1 + q - x3, right, q);
                uint32_t y0 = x0 + x2, y2 = x0 + q - x2;
                p[0] = y0 + y1;
                p[span] = y0 + q - y1;
                p[2 * span] = y2 + y3;
                p[3 * span] = y2 + q - y3;
            } while (++p < end);
        }
    }
    scale(a, t->n, one, q);
}

void pqc_ntt_inverse(const pqc_transform *t, uint16_t *a)
{
    if (is_large(t)) {
        pqc_ntt_large_inverse(t, a);
        return;
    }
    const uint32_t *w = t->twiddles, q = t->q, one = t->one;
    size_t levels = t->levels, span = t->n >> levels;

    for (; levels >= 2; levels -= 2, span *= 4) { /* In and out: below 2q. */
        size_t blocks = (size_t)1 << (levels - 2);
        uint16_t *p = a;
        for (size_t k = 2 * blocks - 1; k >= blocks; k--, p += 3 * span) {
            uint32_t outer = w[k], left = w[2 * k + 1], right = w[2 * k];
            const uint16_t *end = p + span;
            do {
                uint32_t x0 = p[0], x1 = p[span], x2 = p[2 * span], x3 = p[3 * span];
                uint32_t y1 = pqc_times(x1 + 2 * q - x0, left, q), y3 = pqc_times(x3 + 2 * q - x2, right, q);
                uint32_t y0 = x0 + x1, y2 = x2 + x3;
                x0 = pqc_times(y0 + y2, one, q);
                x2 = pqc_times(y2 + 4 * q - y0, outer, q);
                x3 = pqc_times(y3 + q - y1, outer, q);
                p[span] = y1 + y3;
                p[0] = x0;
                p[2 * span] = x2;
                p[3 * span] = x3;
            } while (++p < end);
        }
    }
    if (levels) { /* Out: below 4q. */
        uint32_t w1 = w[1];
        for (uint16_t *p = a; p < a + span; p++) {
            uint32_t u = p[0], v = p[span];
            p[0] = u + v;
            p[span] = pqc_times(v + 2 * q - u, w1, q);
        }
    }
    scale(a, t->n, t->scale, q);
}

/* x mod q for any x: Barrett's estimate leaves less than 2q. */
PQC_INLINE uint32_t reduce(uint32_t x, uint32_t one, uint32_t q)
{
    return pqc_times(x - pqc_high(x, one - 1) * q, one, q);
}

void pqc_ntt_pointwise(const pqc_transform *t, uint16_t *d, const uint16_t *a, const uint16_t *b,
                       const uint16_t *c)
{
    if (is_large(t)) {
        pqc_ntt_large_pointwise(t, d, a, b, c);
        return;
    }
    static const uint16_t zeros[4];
    const uint32_t q = t->q, one = t->one;
    const uint16_t *end = a + t->n;
    size_t step = c ? 4 : 0;
    c = c ? c : zeros;

    if (t->n >> t->levels == 1) {
        for (; a < end; a += 4, b += 4, c += step, d += 4) {
            uint32_t x0 = (uint32_t)a[0] * b[0] + c[0], x1 = (uint32_t)a[1] * b[1] + c[1];
            uint32_t x2 = (uint32_t)a[2] * b[2] + c[2], x3 = (uint32_t)a[3] * b[3] + c[3];
            d[0] = reduce(x0, one, q);
            d[1] = reduce(x1, one, q);
            d[2] = reduce(x2, one, q);
            d[3] = reduce(x3, one, q);
        }
        return;
    }
    /* Pairs are residues modulo x^2 - w, then x^2 + w. */
    for (const uint32_t *w = t->twiddles + t->n / 4; a < end; a += 4, b += 4, c += step, d += 4, w++) {
        uint32_t a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3], b0 = b[0], b1 = b[1], b2 = b[2], b3 = b[3];
        uint32_t x0 = a0 * b0 + pqc_times(a1, *w, q) * b1 + c[0], x1 = a0 * b1 + a1 * b0 + c[1];
        uint32_t x2 = a2 * b2 + (q - pqc_times(a3, *w, q)) * b3 + c[2], x3 = a2 * b3 + a3 * b2 + c[3];
        d[0] = reduce(x0, one, q);
        d[1] = reduce(x1, one, q);
        d[2] = reduce(x2, one, q);
        d[3] = reduce(x3, one, q);
    }
}
