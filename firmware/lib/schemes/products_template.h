/* Products on either kind of multiplier. The small factor is always b. */
#ifndef PQC_PRODUCTS_TEMPLATE_H
#define PQC_PRODUCTS_TEMPLATE_H

#include "backend.h"

/* Makes a slot fit to be a factor. It is no use for anything else afterwards. */
PQC_INLINE void prepare(unsigned a)
{
    if (OP_TRANSFORMS)
        op_ntt(a, a);
}

/* sum = a * b if `first`, else sum += a * b. The factors are prepared, and `sum` is neither of them. */
PQC_INLINE void accumulate(unsigned sum, unsigned a, unsigned b, bool first)
{
    if (OP_TRANSFORMS && first)
        op_pointwise(sum, a, b);
    else if (OP_TRANSFORMS)
        op_pointwise_add(sum, a, b, sum);
    else if (first)
        op_mul(sum, a, b);
    else
        op_mul_add(sum, a, b, sum);
}

/* Turns an accumulated sum into plain coefficients. */
PQC_INLINE void finish(unsigned sum)
{
    if (OP_TRANSFORMS)
        op_intt(sum, sum);
}

#endif
