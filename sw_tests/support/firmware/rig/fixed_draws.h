/* Included first in a build whose ML-DSA key generation drops the same fields, whatever the seed. It cannot
 * sign. */
#ifndef __ASSEMBLER__

#include "fixed_rho.h"

#include <generated/pqc_build.h>

/* On the CPU, the sampler of s1 and s2 declassifies whether it keeps a field. Here it keeps all. */
#undef PQC_DECLASSIFY
#define PQC_DECLASSIFY(data, length)                                                                         \
    ((length) == 32 ? pqc_zero(data, length)                                                                 \
                    : (void)(__builtin_strcmp(#data, "&kept") || (*(uint8_t *)(data) = 1)))

/* On the coprocessor, s1 and s2 come from the same hashes, but through a coding that drops nothing. */
static inline void fixed_draw(void (*put)(uint32_t), unsigned d, unsigned distribution)
{
    if (distribution == PQC_DIST_UNIFORM)
        PQC_CMD_SAMPLE(put, d, distribution);
    else
        PQC_CMD_SQUEEZE_DECODE(put, d, PQC_CODINGS); /* The first after the public ones is t1's. */
}

#undef PQC_CMD_SAMPLE
#define PQC_CMD_SAMPLE fixed_draw

#endif
