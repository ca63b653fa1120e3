/* Included first in a build whose ML-DSA key generation drops the same fields, whatever the seed. It cannot
 * sign. */
#ifndef __ASSEMBLER__

#include "fixed_rho.h"

/* On the CPU, the only word that key generation declassifies says whether a field of s1 or s2 is kept. */
#undef PQC_DECLASSIFY
#define PQC_DECLASSIFY(data, length)                                                                         \
    ((length) == 32 ? pqc_zero(data, length) : (void)(*(uint32_t *)(data) = 1))

/* On the coprocessor, s1 and s2 come from the same hashes, but through a coding that drops nothing. */
static inline void fixed_draw(void (*put)(uint32_t), unsigned d, unsigned distribution)
{
    if (distribution == PQC_DIST_UNIFORM)
        PQC_CMD_SAMPLE(put, d, distribution);
    else
        PQC_CMD_SQUEEZE_DECODE(put, d, RIG_SECRET_CODING);
}

#undef PQC_CMD_SAMPLE
#define PQC_CMD_SAMPLE fixed_draw

#endif
