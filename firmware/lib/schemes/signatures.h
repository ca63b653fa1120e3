/* What mldsa_template.h compiles to. As in schemes.h, each function finishes the call that pqc_enter started.
 */
#ifndef PQC_SIGNATURES_H
#define PQC_SIGNATURES_H

#include "../base/sign_sets.h"

/* What is signed: `mu` if that is not NULL, else frame ‖ context ‖ data. */
typedef struct {
    const uint8_t *mu, *context, *data;
    size_t length;
    uint8_t frame[2]; /* 0, and the length of the context. */
} pqc_message;

/* The self-test has a signature replace its private key. So sign must store nothing before it is done with
 * sk. */
typedef int pqc_sign_keygen_fn(const pqc_sign_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed);
typedef int pqc_sign_fn(const pqc_sign_params *set, uint8_t *sig, const uint8_t *sk,
                        const pqc_message *message, const uint8_t *coins);
typedef int pqc_verify_fn(const pqc_sign_params *set, const uint8_t *sig, const uint8_t *pk,
                          const pqc_message *message);

pqc_sign_keygen_fn pqc_hw_mldsa_keygen, pqc_cpu_mldsa_keygen;
pqc_sign_fn pqc_hw_mldsa_sign, pqc_cpu_mldsa_sign;
pqc_verify_fn pqc_hw_mldsa_verify, pqc_cpu_mldsa_verify;

#endif
