/* Code written to NIST's names, after a set's header. */
#include "program.h"

#define NIST_USER(function, set, name, pk_bytes, sk_bytes, ct_bytes)                                         \
    SAME(CRYPTO_PUBLICKEYBYTES, pk_bytes);                                                                   \
    SAME(CRYPTO_SECRETKEYBYTES, sk_bytes);                                                                   \
    SAME(CRYPTO_CIPHERTEXTBYTES, ct_bytes);                                                                  \
    void function(void)                                                                                      \
    {                                                                                                        \
        use_nist_names(set, name);                                                                           \
    }

SAME(CRYPTO_BYTES, 32);

static void use_nist_names(pqc_set set, const char *name)
{
    uint8_t sent[CRYPTO_BYTES], received[CRYPTO_BYTES], direct[PQC_SS_BYTES];
    CHECK(same_text(CRYPTO_ALGNAME, name));

    /* A failure zeroes the outputs, whose length shows the set at no cost. */
    ct[CRYPTO_CIPHERTEXTBYTES - 1] = ct[CRYPTO_CIPHERTEXTBYTES] = pk[CRYPTO_PUBLICKEYBYTES - 1] = 1;
    pqc_random_source(broken_source);
    CHECK(crypto_kem_keypair(pk, sk) == PQC_ERR_ENTROPY && !pk[CRYPTO_PUBLICKEYBYTES - 1]);
    CHECK(crypto_kem_enc(ct, sent, pk) == PQC_ERR_ENTROPY);
    CHECK(!ct[CRYPTO_CIPHERTEXTBYTES - 1] && ct[CRYPTO_CIPHERTEXTBYTES]);
    pqc_random_source(NULL);

    if (!EVERY_SET && !pqc_has_set(set, PQC_PATH_HW))
        return;
    OK(crypto_kem_keypair(pk, sk));
    OK(crypto_kem_enc(ct, sent, pk));
    OK(crypto_kem_dec(received, ct, sk));
    OK(pqc_kem_decaps(set, PQC_PATH_AUTO, direct, sk, ct));
    CHECK(same_bytes(sent, received, sizeof sent) && same_bytes(sent, direct, sizeof sent));
}
