#include <litepqc/mldsa44.h>
#include <string.h>

#include "checks.h"

void nist_names(void)
{
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], sm[CRYPTO_BYTES + 5];
    const uint8_t message[] = "hello";
    size_t length;
    CHECK(strcmp(CRYPTO_ALGNAME, "ML-DSA-44") == 0 && crypto_sign_keypair(pk, sk) == 0);
    CHECK(crypto_sign_signature(sm, &length, message, 5, NULL, 0, sk) == 0 && length == CRYPTO_BYTES);
    CHECK(crypto_sign_verify(sm, length, message, 5, NULL, 0, pk) == 0);

    memcpy(sm, message, 5);
    CHECK(crypto_sign(sm, &length, sm, 5, NULL, 0, sk) == 0 && length == sizeof sm);
    CHECK(crypto_sign_open(sm, &length, sm, sizeof sm, NULL, 0, pk) == 0);
    CHECK(length == 5 && memcmp(sm, message, 5) == 0);
}
