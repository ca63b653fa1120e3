/* The three steps that all schemes share, measured. */
#ifndef SCHEMES_H
#define SCHEMES_H

#include "base/sign_sets.h"

/* Whether this console has any set that encrypts. */
#define ENCRYPTS (((PQC_SETS) & PQC_ENCRYPTION_SETS) != 0)

#define DEFAULT_SET (ENCRYPTS ? PQC_RLWE512R : PQC_MLKEM768)
#define DEFAULT_SIGN_SET ((pqc_set)PQC_MLDSA65)

/* The console keeps a pqc_sign_set in a pqc_set too, since their values differ. */
static inline bool signs(pqc_set set)
{
    return PQC_SIGNS && (unsigned)set >= PQC_SIGN_SET_FIRST;
}

/* For a set that does not sign. */
static inline bool is_kem(pqc_set set)
{
    return !ENCRYPTS || pqc_is_among(set, PQC_KEM_SETS);
}

static inline bool has_set(pqc_set set, pqc_path path)
{
    return signs(set) ? pqc_has_sign_set((pqc_sign_set)set, path) : pqc_has_set(set, path);
}

/* For a set of this build. One that signs has a signature's size as `ct_bytes`, until the next call. */
const pqc_set_info *describe_signer(pqc_set set);

static inline const pqc_set_info *describe(pqc_set set)
{
    return signs(set) ? describe_signer(set) : pqc_get_set(set);
}

/* Finds a set of either kind by any spelling in lower case. Returns false after an error. */
bool find_set(const char *name, pqc_set *set);

int scheme_keygen(pqc_set set, pqc_path path, uint8_t *pk, uint8_t *sk, const uint8_t *seed);

/* Encrypts `payload`, or encapsulates and writes the shared secret there. */
int scheme_seal(pqc_set set, pqc_path path, uint8_t *ct, uint8_t *payload, const uint8_t *pk,
                const uint8_t *coins);

/* Decrypts or decapsulates. An ML-KEM key gets its hash check first, outside the count. */
int scheme_open(pqc_set set, pqc_path path, uint8_t *payload, const uint8_t *sk, const uint8_t *ct);

/* Seeds the generator from the entropy source. */
int seed_generator(void);

/* pqc_random, which also fails once the entropy source has. */
int fresh_random(uint8_t *out, size_t size);

/* Sends the closing line for an error of the library that no argument is to blame for. Returns false. */
bool reply_failure(int error);

#endif
