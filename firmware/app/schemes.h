/* The three steps that all schemes share, measured. */
#ifndef SCHEMES_H
#define SCHEMES_H

#include "base/sets.h"

#define DEFAULT_SET PQC_RLWE512R

static inline bool is_kem(pqc_set set)
{
    return pqc_is_among(set, PQC_KEM_SETS);
}

/* Finds a set by a name in lower case, ignoring hyphens. Returns false after an error. */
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
