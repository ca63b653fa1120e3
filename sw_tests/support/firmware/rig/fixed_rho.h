/* Included first in a build whose key generation uses one public matrix, whatever the seed. */
#ifndef __ASSEMBLER__

#include <generated/pqc_commands.h>
#include <litepqc.h>

/* On the CPU, rho is the only seed that is declassified. */
#define PQC_DECLASSIFY(data, length) ((length) == 32 ? pqc_zero(data, length) : (void)0)

/* On the coprocessor, it is the only seed of SHAKE128 in R-LWE and ML-KEM, and is left out of that hash. */
#undef PQC_CMD_HASH_SEED
#define PQC_CMD_HASH_SEED(put, hash, seed, size, count, suffix)                                              \
    (PQC_CMD_HASH_BEGIN(put, hash), (hash) == PQC_SHAKE128 ? (void)0 : PQC_CMD_ABSORB_SEED(put, seed, size), \
     PQC_CMD_HASH_END(put, count, suffix))

#endif
