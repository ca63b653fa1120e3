/* What the templates compile to: each function once as pqc_hw_<name>, and once as pqc_cpu_<name>.
 * All but poly_begin and poly_step finish the call that pqc_enter started. */
#ifndef PQC_SCHEMES_H
#define PQC_SCHEMES_H

#include "../base/sets.h"

/* digest = alg(data). With a prefix, next ‖ digest = alg(prefix ‖ data), where `next` takes one seed. */
typedef struct {
    pqc_hash_alg alg;
    const uint8_t *prefix, *data;
    uint8_t *next, *digest;
    size_t prefix_length, length, digest_length;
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

/* hash_template.h and poly_template.h. poly_begin returns how many slots a program has. */
typedef int pqc_hash_fn(const pqc_hash_job *job);
typedef int pqc_polymul_fn(const pqc_ring_info *ring, uint8_t *d, const uint8_t *a, const uint8_t *b,
                           const uint8_t *c);
typedef int pqc_hash_blocks_fn(pqc_hash_context *context, const uint8_t *data, size_t length);
typedef int pqc_hash_rest_fn(const pqc_hash_context *context, uint8_t *digest, size_t digest_length);
pqc_hash_fn pqc_hw_hash, pqc_cpu_hash;
pqc_hash_blocks_fn pqc_hw_hash_blocks, pqc_cpu_hash_blocks;
pqc_hash_rest_fn pqc_hw_hash_rest, pqc_cpu_hash_rest;
pqc_polymul_fn pqc_hw_polymul, pqc_cpu_polymul;
int pqc_hw_poly_begin(pqc_ring_id ring), pqc_cpu_poly_begin(pqc_ring_id ring);
int pqc_hw_poly_step(const pqc_step *step), pqc_cpu_poly_step(const pqc_step *step);
int pqc_hw_poly_end(int error), pqc_cpu_poly_end(int error);

/* Whether a product is to replace one of its operands, which a call that fails must then leave as it is. */
PQC_INLINE bool pqc_is_operand(const uint8_t *d, const uint8_t *a, const uint8_t *b, const uint8_t *c)
{
    return d == a || d == b || d == c;
}

/* A scheme's template has keygen, and either encrypt and decrypt, or encaps and decaps.
 *
 * The self-test has them share a buffer. So encrypt must load pk before it stores any of ct. A KEM's sk must
 * hold its pk, and its keygen must store what comes before that in sk before it stores any of pk. */
typedef int pqc_keygen_fn(const pqc_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
typedef int pqc_encrypt_fn(const pqc_params *set, uint8_t *ct, const uint8_t *pk, const uint8_t *msg,
                           const uint8_t *coins);
typedef int pqc_decrypt_fn(const pqc_params *set, uint8_t *msg, const uint8_t *sk, const uint8_t *ct);
typedef int pqc_encaps_fn(const pqc_params *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins);

/* `scratch` is memory that only the library writes, and NULL on the CPU. kem_template.h says what it is for.
 */
typedef int pqc_decaps_fn(const pqc_params *set, uint8_t *ss, const uint8_t *sk, const uint8_t *ct,
                          uint8_t *scratch);

/* The generated PQC_EACH_ENCRYPTION(X, ...) and PQC_EACH_KEM(X, ...) are X(scheme, its mask of sets, ...) for
 * each scheme of that kind. */
#define PQC_DECLARE(scheme, sets, operation)                                                                 \
    pqc_##operation##_fn pqc_hw_##scheme##_##operation, pqc_cpu_##scheme##_##operation;

PQC_EACH_ENCRYPTION(PQC_DECLARE, keygen);
PQC_EACH_ENCRYPTION(PQC_DECLARE, encrypt);
PQC_EACH_ENCRYPTION(PQC_DECLARE, decrypt);
PQC_EACH_KEM(PQC_DECLARE, keygen);
PQC_EACH_KEM(PQC_DECLARE, encaps);
PQC_EACH_KEM(PQC_DECLARE, decaps);

/* Calls pqc_hw_<name> or pqc_cpu_<name>. `possible` is constant, so an absent back end is never linked. */
#define PQC_ON(path, possible, name, ...)                                                                    \
    (((possible) & PQC_PATH_HW) && (path) == PQC_PATH_HW ? pqc_hw_##name(__VA_ARGS__)                        \
     : ((possible) & PQC_PATH_CPU)                       ? pqc_cpu_##name(__VA_ARGS__)                       \
                                                         : PQC_ERR_UNSUPPORTED)

/* Calls `operation` of the scheme of set number `id`, which must be of this kind, on `path`.
 *
 * They expand to a chain of tests, `is it ML-KEM ? call : is it Saber ? call : ...`. A table of pointers
 * would keep every operation of every scheme in the firmware, and this keeps only those that can be called.
 */
#define PQC_ENCRYPTION_ON(...) PQC_KIND_ON(PQC_EACH_ENCRYPTION, encryption, __VA_ARGS__)
#define PQC_KEM_ON(...) PQC_KIND_ON(PQC_EACH_KEM, kem, __VA_ARGS__)

#define PQC_BY_TEMPLATE(each, path, id, operation, ...)                                                      \
    (each(PQC_IF_SCHEME, path, id, operation, __VA_ARGS__)(__builtin_unreachable(), 0))

#define PQC_IF_SCHEME(scheme, sets, path, id, operation, ...)                                                \
    pqc_is_among(id, sets) ? PQC_ON(path, PQC_TEMPLATE_PATHS(sets), scheme##_##operation, __VA_ARGS__):

#if PQC_HW_LISTS
#include "../hw/lists.h"

#define PQC_TEMPLATE_PATHS(sets) (PQC_SET_PATHS(sets) & PQC_PATH_CPU)
#define PQC_KIND_ON(each, kind, path, id, operation, ...)                                                    \
    ((path) == PQC_PATH_HW                                                                                   \
         ? pqc_run_##operation(&pqc_##kind##_##operation##_lists[(id) - PQC_SET_FIRST], __VA_ARGS__)         \
         : PQC_BY_TEMPLATE(each, path, id, operation, __VA_ARGS__))
#else
#define PQC_TEMPLATE_PATHS(sets) PQC_SET_PATHS(sets)
#define PQC_KIND_ON(each, kind, ...) PQC_BY_TEMPLATE(each, __VA_ARGS__)
#endif

#endif
