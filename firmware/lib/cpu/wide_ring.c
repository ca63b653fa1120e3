/* Sums, products and the transforms of model/ntt.py in ML-DSA's ring, two levels to a pass.
 *
 * Inside a transform, values are signed and are reduced only by their products, in Montgomery's way.
 */
#include "wide.h"

#if PQC_SIGNS

#define N PQC_WIDE_N
#define Q PQC_WIDE_Q

typedef int32_t __attribute__((may_alias)) value;

/* A constant times 2^32, and that over q modulo 2^32. */
typedef struct {
    int32_t w;
    uint32_t over_q;
} factor;

PQC_INLINE factor factor_of(int32_t w)
{
    return (factor){w, (uint32_t)w * PQC_WIDE_Q_INVERSE};
}

/* Hides a constant, for which the compiler would otherwise trade one multiplication for several shifts. */
PQC_INLINE int32_t opaque(int32_t x)
{
    __asm__("" : "+r"(x));
    return x;
}

PQC_INLINE int32_t high(int32_t a, int32_t b)
{
    return (int32_t)((int64_t)a * b >> 32);
}

/* a times the constant, between -q and q. */
PQC_INLINE int32_t times(int32_t a, factor f, int32_t q)
{
    return high(a, f.w) - high((int32_t)((uint32_t)a * f.over_q), q);
}

/* x mod q, for x within 2^30 of 0. It relies on q being just below a power of two. */
PQC_INLINE uint32_t reduce(int32_t x, int32_t q)
{
    int32_t quotient = (x + (1 << (PQC_WIDE_BITS - 1))) >> PQC_WIDE_BITS;
    return pqc_lift((uint32_t)(x - quotient * q), (uint32_t)q);
}

void pqc_wide_add(pqc_wide *d, const pqc_wide *a, const pqc_wide *b)
{
    for (const pqc_wide *end = a + N; a < end; a += 2, b += 2, d += 2) {
        uint32_t x0 = a[0] + b[0] - Q, x1 = a[1] + b[1] - Q;
        d[0] = pqc_lift(x0, Q);
        d[1] = pqc_lift(x1, Q);
    }
}

void pqc_wide_sub(pqc_wide *d, const pqc_wide *a, const pqc_wide *b)
{
    for (const pqc_wide *end = a + N; a < end; a += 2, b += 2, d += 2) {
        uint32_t x0 = a[0] - b[0], x1 = a[1] - b[1];
        d[0] = pqc_lift(x0, Q);
        d[1] = pqc_lift(x1, Q);
    }
}

static value *moved(pqc_wide *d, const pqc_wide *a)
{
    for (size_t i = 0, n = d == a ? 0 : N; i < n; i++)
        d[i] = a[i];
    return (value *)d;
}

/* Each level adds less than q to a magnitude. */
void pqc_wide_forward(pqc_wide *d, const pqc_wide *a)
{
    const int32_t *w = pqc_wide_twiddles, q = opaque(Q);
    value *first = moved(d, a);

    for (size_t blocks = 1, span = N / 4; span; blocks *= 4, span /= 4) {
        value *p = first;
        for (size_t k = blocks; k < 2 * blocks; k++, p += 3 * span) {
            factor outer = factor_of(w[k]), left = factor_of(w[2 * k]), right = factor_of(w[2 * k + 1]);
            const value *end = p + span;
            do {
                int32_t x0 = p[0], x1 = p[span], x2 = p[2 * span], x3 = p[3 * span];
                x3 = times(x3, outer, q);
                x2 = times(x2, outer, q);
                int32_t y1 = times(x1 + x3, left, q), y3 = times(x1 - x3, right, q);
                p[0] = x0 + x2 + y1;
                p[span] = x0 + x2 - y1;
                p[2 * span] = x0 - x2 + y3;
                p[3 * span] = x0 - x2 - y3;
            } while (++p < end);
        }
    }
    for (value *p = first; p < first + N; p += 2) {
        int32_t x0 = p[0], x1 = p[1];
        p[0] = (int32_t)reduce(x0, q);
        p[1] = (int32_t)reduce(x1, q);
    }
}

_Static_assert((int64_t)N *Q <= INT32_MAX, "the inverse transform adds up all coefficients");

void pqc_wide_inverse(pqc_wide *d, const pqc_wide *a)
{
    const int32_t *w = pqc_wide_twiddles, q = opaque(Q);
    value *first = moved(d, a);

    for (size_t blocks = N / 4, span = 1; blocks; blocks /= 4, span *= 4) {
        value *p = first;
        for (size_t k = 2 * blocks - 1; k >= blocks; k--, p += 3 * span) {
            factor outer = factor_of(w[k]), left = factor_of(w[2 * k + 1]), right = factor_of(w[2 * k]);
            const value *end = p + span;
            do {
                int32_t x0 = p[0], x1 = p[span], x2 = p[2 * span], x3 = p[3 * span];
                int32_t y1 = times(x1 - x0, left, q), y3 = times(x3 - x2, right, q);
                int32_t y0 = x0 + x1, y2 = x2 + x3;
                x2 = times(y2 - y0, outer, q);
                x3 = times(y3 - y1, outer, q);
                p[0] = y0 + y2;
                p[span] = y1 + y3;
                p[2 * span] = x2;
                p[3 * span] = x3;
            } while (++p < end);
        }
    }
    factor scale = factor_of(opaque(PQC_WIDE_SCALE));
    for (value *p = first; p < first + N; p += 2) {
        int32_t x0 = times(p[0], scale, q), x1 = times(p[1], scale, q);
        p[0] = (int32_t)pqc_lift((uint32_t)x0, Q);
        p[1] = (int32_t)pqc_lift((uint32_t)x1, Q);
    }
}

/* a * b modulo q, below 3q: Barrett's estimate from the product's top 32 bits. */
PQC_INLINE uint32_t product(uint32_t a, uint32_t b, uint32_t q)
{
    uint32_t top = pqc_high(a << (32 - PQC_WIDE_BITS), b << (32 - PQC_WIDE_BITS));
    return a * b - pqc_high(top, PQC_WIDE_BARRETT) * q;
}

void pqc_wide_pointwise(pqc_wide *d, const pqc_wide *a, const pqc_wide *b, const pqc_wide *c)
{
    static const pqc_wide zeros[2];
    const int32_t q = opaque(Q);
    size_t step = c ? 2 : 0;
    c = c ? c : zeros;
    for (const pqc_wide *end = a + N; a < end; a += 2, b += 2, c += step, d += 2) {
        uint32_t x0 = product(a[0], b[0], (uint32_t)q) + c[0], x1 = product(a[1], b[1], (uint32_t)q) + c[1];
        d[0] = reduce((int32_t)x0, q);
        d[1] = reduce((int32_t)x1, q);
    }
}

#endif
