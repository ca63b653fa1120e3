/* What schemes/ compiles to: each function once as pqc_hw_<name>, and once as pqc_cpu_<name>.
 * All but poly_begin and poly_step finish the call that pqc_enter started. */
#ifndef PQC_BACKENDS_H
#define PQC_BACKENDS_H

#include "call.h"

/* digest = alg(data). With a prefix, next ‖ digest = alg(prefix ‖ data), where `next` takes one seed. */
typedef struct {
    pqc_hash_alg alg;
    const uint8_t *prefix, *data;
    uint8_t *next, *digest;
    size_t prefix_length; /* A multiple of 4. */
    size_t length, digest_length;
} pqc_hash_job;

typedef enum {
    PQC_STEP_LOAD,
    PQC_STEP_STORE,
    PQC_STEP_SAMPLE,
    PQC_STEP_ADD,
    PQC_STEP_SUB,
    PQC_STEP_MUL,
    PQC_STEP_NTT,
    PQC_STEP_INTT,
    PQC_STEP_POINTWISE,
} pqc_step_kind;

/* One step of a polynomial program, already checked. `format` is a coding or a distribution. */
typedef struct {
    pqc_step_kind kind;
    unsigned d, a, b, format;
    pqc_hash_alg alg;
    const uint8_t *in;
    uint8_t *out;
    size_t length;
} pqc_step;

#define PQC_DECLARE_KEM(name)                                                                                \
    int name##_keygen(const pqc_params *p, uint8_t *pk, uint8_t *sk, const uint8_t *seed);                   \
    int name##_encaps(const pqc_params *p, uint8_t *ct, uint8_t *ss, const uint8_t *pk,                      \
                      const uint8_t *coins);                                                                 \
    int name##_decaps(const pqc_params *p, uint8_t *ss, const uint8_t *sk, const uint8_t *ct)

#define PQC_DECLARE_BACKEND(name)                                                                            \
    int name##_rlwe_keygen(const pqc_params *p, uint8_t *pk, uint8_t *sk, const uint8_t *seed);              \
    int name##_rlwe_encrypt(const pqc_params *p, uint8_t *ct, const uint8_t *pk, const uint8_t *msg,         \
                            const uint8_t *coins);                                                           \
    int name##_rlwe_decrypt(const pqc_params *p, uint8_t *msg, const uint8_t *sk, const uint8_t *ct);        \
    PQC_DECLARE_KEM(name##_mlkem);                                                                           \
    PQC_DECLARE_KEM(name##_saber);                                                                           \
    int name##_hash(const pqc_hash_job *job);                                                                \
    int name##_polymul(pqc_ring_id ring, uint8_t *d, size_t d_length, const uint8_t *a, const uint8_t *b,    \
                       const uint8_t *c);                                                                    \
    int name##_poly_begin(pqc_ring_id ring); /* Returns how many slots a program has. */                     \
    int name##_poly_step(const pqc_step *step);                                                              \
    int name##_poly_end(int error)

PQC_DECLARE_BACKEND(pqc_hw);
PQC_DECLARE_BACKEND(pqc_cpu);

#define PQC_KEM_ON(on, operation, set, ...)                                                                  \
    ((set) <= PQC_MLKEM1024 ? PQC_ON(on, PQC_SET_PATHS(PQC_MLKEM_SETS), mlkem_##operation, __VA_ARGS__)      \
                            : PQC_ON(on, PQC_SET_PATHS(PQC_SABER_SETS), saber_##operation, __VA_ARGS__))

#endif
