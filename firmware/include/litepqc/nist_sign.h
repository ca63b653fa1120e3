/* NIST's names for one signature set, with a context as in FIPS 204's reference code. Signing is hedged.
 * Include a set's header, such as <litepqc/mldsa65.h>, and not this one. */
#ifdef LITEPQC_NIST_H
#error "NIST's names can stand for only one set in a source file"
#endif
#define LITEPQC_NIST_H

#include <litepqc.h>

PQC_MUST_CHECK static inline int crypto_sign_keypair(uint8_t *pk, uint8_t *sk)
{
    return pqc_sign_keygen(PQC_NIST_SET, PQC_PATH_AUTO, pk, sk);
}

PQC_MUST_CHECK static inline int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m,
                                                       size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                                       const uint8_t *sk)
{
    int error = pqc_sign(PQC_NIST_SET, PQC_PATH_AUTO, sig, sk, m, mlen, ctx, ctxlen);
    *siglen = error ? 0 : CRYPTO_BYTES;
    return error;
}

PQC_MUST_CHECK static inline int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                                    size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                                    const uint8_t *pk)
{
    if (siglen != CRYPTO_BYTES)
        return PQC_ERR_LENGTH;
    return pqc_verify(PQC_NIST_SET, PQC_PATH_AUTO, sig, pk, m, mlen, ctx, ctxlen);
}

/* sm = signature ‖ m. It may start where m does. */
PQC_MUST_CHECK static inline int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                                             const uint8_t *ctx, size_t ctxlen, const uint8_t *sk)
{
    for (size_t i = mlen; i--;)
        sm[CRYPTO_BYTES + i] = m[i];
    int error = crypto_sign_signature(sm, smlen, sm + CRYPTO_BYTES, mlen, ctx, ctxlen, sk);
    *smlen += error ? 0 : mlen;
    return error;
}

/* Writes the message only if its signature verifies. m may start where sm does. */
PQC_MUST_CHECK static inline int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                                  const uint8_t *ctx, size_t ctxlen, const uint8_t *pk)
{
    *mlen = 0;
    if (smlen < CRYPTO_BYTES)
        return PQC_ERR_LENGTH;
    int error =
        crypto_sign_verify(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, ctx, ctxlen, pk);
    if (error)
        return error;
    *mlen = smlen - CRYPTO_BYTES;
    for (size_t i = 0; i < *mlen; i++)
        m[i] = sm[CRYPTO_BYTES + i];
    return 0;
}
