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

/* Not for callers: whether two buffers share a byte, and a memmove, which not every firmware has. */
static inline bool pqc_nist_overlap(const uint8_t *a, size_t a_length, const uint8_t *b, size_t b_length)
{
    return (uintptr_t)a < (uintptr_t)b + b_length && (uintptr_t)b < (uintptr_t)a + a_length;
}

static inline void pqc_nist_move(uint8_t *to, const uint8_t *from, size_t length)
{
    if ((uintptr_t)to < (uintptr_t)from) {
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
    } else {
        while (length--)
            to[length] = from[length];
    }
}

/* sm = signature ‖ m. The two may overlap. After an error m is as it was, and the rest of sm is zero. */
PQC_MUST_CHECK static inline int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                                             const uint8_t *ctx, size_t ctxlen, const uint8_t *sk)
{
    uint8_t *copy = sm + CRYPTO_BYTES;
    pqc_nist_move(copy, m, mlen);
    int error = crypto_sign_signature(sm, smlen, copy, mlen, ctx, ctxlen, sk);
    if (!error) {
        *smlen += mlen;
        return 0;
    }
    if (pqc_nist_overlap(sm, CRYPTO_BYTES + mlen, m, mlen))
        pqc_nist_move((uint8_t *)(uintptr_t)m, copy, mlen);
    for (size_t i = 0; i < mlen; i++)
        if (!pqc_nist_overlap(copy + i, 1, m, mlen))
            copy[i] = 0;
    return error;
}

/* Writes the message only if its signature verifies. m and sm may overlap.
 *
 * If they do not, the copy in m is verified too, since sm may have changed before it was copied. Should that
 * fail, m is zeroed. To verify only once, open in place, or call crypto_sign_verify on your own copy. */
PQC_MUST_CHECK static inline int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                                  const uint8_t *ctx, size_t ctxlen, const uint8_t *pk)
{
    *mlen = 0;
    if (smlen < CRYPTO_BYTES)
        return PQC_ERR_LENGTH;
    size_t length = smlen - CRYPTO_BYTES;
    int error = crypto_sign_verify(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES, length, ctx, ctxlen, pk);
    if (error)
        return error;
    pqc_nist_move(m, sm + CRYPTO_BYTES, length);
    if (length && !pqc_nist_overlap(m, length, sm, smlen))
        error = crypto_sign_verify(sm, CRYPTO_BYTES, m, length, ctx, ctxlen, pk);
    if (error)
        pqc_zero(m, length);
    else
        *mlen = length;
    return error;
}
