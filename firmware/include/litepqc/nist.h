/* NIST's names for one KEM. Include a set's header, such as <litepqc/mlkem768.h>, and not this one. */
#ifdef LITEPQC_NIST_H
#error "NIST's names can stand for only one set in a source file"
#endif
#define LITEPQC_NIST_H

#include <litepqc.h>

#define CRYPTO_BYTES PQC_SS_BYTES

PQC_MUST_CHECK static inline int crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    return pqc_kem_keygen(PQC_NIST_SET, PQC_PATH_AUTO, pk, sk);
}

PQC_MUST_CHECK static inline int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    return pqc_kem_encaps(PQC_NIST_SET, PQC_PATH_AUTO, ct, ss, pk);
}

PQC_MUST_CHECK static inline int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    return pqc_kem_decaps(PQC_NIST_SET, PQC_PATH_AUTO, ss, sk, ct);
}
