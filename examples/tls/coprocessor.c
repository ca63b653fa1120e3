/* What a TLS client needs of ML-KEM-768 and ML-DSA-65, on the coprocessor. wolfSSL does the rest itself. */
#include "coprocessor.h"

#include <litepqc.h>
#include <wolfssl/wolfcrypt/error-crypt.h>

static int make_key(MlKemKey *key)
{
    uint8_t pk[PQC_MLKEM768_PK_BYTES], sk[PQC_MLKEM768_SK_BYTES];
    if (key->type != WC_ML_KEM_768)
        return CRYPTOCB_UNAVAILABLE;
    if (pqc_kem_keygen(PQC_MLKEM768, PQC_PATH_HW, pk, sk))
        return WC_HW_E;
    int error = wc_MlKemKey_DecodePrivateKey(key, sk, sizeof sk); /* It contains the public key. */
    pqc_zero(sk, sizeof sk);
    return error;
}

/* wolfSSL has checked the ciphertext's length. */
static int decapsulate(MlKemKey *key, uint8_t *secret, const uint8_t *ciphertext)
{
    uint8_t sk[PQC_MLKEM768_SK_BYTES];
    if (key->type != WC_ML_KEM_768)
        return CRYPTOCB_UNAVAILABLE;
    int error = wc_MlKemKey_EncodePrivateKey(key, sk, sizeof sk);
    if (!error && pqc_kem_decaps(PQC_MLKEM768, PQC_PATH_HW, secret, sk, ciphertext))
        error = WC_HW_E;
    pqc_zero(sk, sizeof sk);
    return error;
}

static int verify(const wc_CryptoInfo *info)
{
    const __typeof__(info->pk.pqc_verify) *job = &info->pk.pqc_verify;
    uint8_t pk[PQC_MLDSA65_PK_BYTES], level;
    word32 pk_bytes = sizeof pk;
    if (job->type != WC_PQC_SIG_TYPE_MLDSA || job->preHashType != WC_HASH_TYPE_NONE ||
        wc_MlDsaKey_GetParams(job->key, &level) || level != WC_ML_DSA_65)
        return CRYPTOCB_UNAVAILABLE;

    *job->res = 0;
    if (job->siglen != PQC_MLDSA65_SIG_BYTES)
        return BUFFER_E;
    int error = wc_MlDsaKey_ExportPubRaw(job->key, pk, &pk_bytes);
    if (error)
        return error;
    error = pqc_verify(PQC_MLDSA65, PQC_PATH_HW, job->sig, pk, job->msg, job->msglen, job->context,
                       job->contextLen);
    *job->res = error == 0;
    return error && error != PQC_ERR_SIGNATURE ? WC_HW_E : 0;
}

static int run(const wc_CryptoInfo *info)
{
    switch (info->algo_type == WC_ALGO_TYPE_PK ? info->pk.type : WC_PK_TYPE_NONE) {
    case WC_PK_TYPE_PQC_KEM_KEYGEN:
        return make_key(info->pk.pqc_kem_kg.key);
    case WC_PK_TYPE_PQC_KEM_DECAPS:
        return decapsulate(info->pk.pqc_decaps.key, info->pk.pqc_decaps.sharedSecret,
                           info->pk.pqc_decaps.ciphertext);
    case WC_PK_TYPE_PQC_SIG_VERIFY:
        return verify(info);
    default:
        return CRYPTOCB_UNAVAILABLE;
    }
}

int coprocessor_callback(int device, wc_CryptoInfo *info, void *context)
{
    (void)device;
    int result = run(info);
    *(unsigned *)context += result != CRYPTOCB_UNAVAILABLE;
    return result;
}
