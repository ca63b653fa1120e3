/* What the library knows of each signature set. */
#ifndef PQC_SIGN_SETS_H
#define PQC_SIGN_SETS_H

#include "sets.h"

/* A set's descriptor. Its fields are those of MldsaSet in Python. */
typedef struct {
    _Alignas(32) pqc_ring_id ring;
    uint8_t rows, columns;
    uint8_t commitment_bytes, omega;
    uint8_t secret, t0, t1, z, w1; /* Codings. */
    uint8_t noise, challenge;      /* Distributions. */
    uint8_t rounding;
    uint16_t secret_bytes, t0_bytes, t1_bytes, z_bytes; /* One polynomial in each coding. */
    uint32_t z_bound, low_bound, gamma2;                /* gamma_1 - beta, gamma_2 - beta and gamma_2. */
    pqc_sign_set_info info;
} pqc_sign_params;

extern const pqc_sign_params pqc_sign_sets[];

/* How many attempts the last signature took. That is no secret. */
extern unsigned pqc_sign_attempts;

/* Whether `set` is in a mask of signature sets, whose bit 0 is PQC_SIGN_SET_FIRST. */
PQC_INLINE bool pqc_signs_among(pqc_sign_set set, unsigned among)
{
    unsigned index = (unsigned)set - PQC_SIGN_SET_FIRST;
    return index < 32 && (among >> index & 1);
}

/* NULL unless the build has `set`. */
PQC_INLINE const pqc_sign_params *pqc_find_sign_set(pqc_sign_set set)
{
    return PQC_SIGNS && pqc_signs_among(set, PQC_SIGN_SETS) ? &pqc_sign_sets[set - PQC_SIGN_SET_FIRST] : NULL;
}

/* The path that `path` asks for and a set of this build has, or 0. */
PQC_INLINE unsigned pqc_choose_for_signing(pqc_sign_set set, pqc_path path)
{
    return pqc_choose(path, PQC_PATHS(pqc_signs_among(set, PQC_HW_SIGN_SETS), true));
}

#endif
