/* Included first in a build whose key generation uses one public matrix, whatever the seed. */
#ifndef __ASSEMBLER__

#include <generated/pqc_commands.h>
#include <litepqc.h>

static const uint32_t fixed_rho[8] __attribute__((unused));

/* On the CPU, rho is the only seed that is declassified. */
#define PQC_DECLASSIFY(data, length) ((length) == sizeof fixed_rho ? pqc_zero(data, length) : (void)0)

/* On the coprocessor, it is the only seed of SHAKE128 in R-LWE and ML-KEM. */
#undef PQC_CMD_HASH_SEED
#define PQC_CMD_HASH_SEED(put, hash, seed, count, suffix)                                                    \
    ((hash) == PQC_SHAKE128 ? PQC_CMD_SEED_LOAD(put, seed, fixed_rho) : (void)0,                             \
     PQC_CMD_HASH_BEGIN(put, hash), PQC_CMD_ABSORB_SEED(put, seed), PQC_CMD_HASH_END(put, count, suffix))

#endif
