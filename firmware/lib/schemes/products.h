/* Products on either kind of multiplier. The small factor is always b. */
#ifndef PQC_PRODUCTS_H
#define PQC_PRODUCTS_H

#include "interface.h"

/* Makes a slot fit to be a factor. It is no use for anything else afterwards. */
PQC_INLINE void prepare(unsigned a)
{
#if TRANSFORMS
    op_ntt(a, a);
#else
    (void)a;
#endif
}

/* sum = a * b if `first`, else sum += a * b. The factors are prepared, and `sum` is neither of them. */
PQC_INLINE void accumulate(unsigned sum, unsigned a, unsigned b, bool first)
{
#if TRANSFORMS
    if (first)
        op_pointwise(sum, a, b);
    else
        op_pointwise_add(sum, a, b, sum);
#else
    if (first)
        op_mul(sum, a, b);
    else
        op_mul_add(sum, a, b, sum);
#endif
}

/* Turns an accumulated sum into plain coefficients. */
PQC_INLINE void finish(unsigned sum)
{
#if TRANSFORMS
    op_intt(sum, sum);
#else
    (void)sum;
#endif
}

/* d += a * b in three steps, between which other work can be queued. The factors are prepared, d is plain,
 * and a is lost. With TRANSFORMS, b is free after the first step. */
PQC_INLINE void product_start(unsigned a, unsigned b)
{
#if TRANSFORMS
    op_pointwise(a, a, b);
#else
    (void)a, (void)b;
#endif
}

PQC_INLINE void product_continue(unsigned a)
{
    finish(a);
}

PQC_INLINE void product_add_to(unsigned d, unsigned a, unsigned b)
{
#if TRANSFORMS
    (void)b;
    op_add(d, d, a);
#else
    op_mul_add(d, a, b, d);
#endif
}

#endif
