/* Follows the #include of one set's header. It runs before main, and prints a line for what goes wrong. */
#include <stdio.h>
#include <string.h>

#define REQUIRE(condition) (void)((condition) || printf("%s fails: %s\n", CRYPTO_ALGNAME, #condition))

__attribute__((constructor)) static void sign_and_open(void)
{
    static const uint8_t seed[32], m[] = "a message", ctx[256] = "a context";
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
    uint8_t sig[CRYPTO_BYTES], sm[CRYPTO_BYTES + sizeof m], opened[sizeof m] = {0};
    size_t length;
    REQUIRE(!pqc_random_seed(seed, sizeof seed) && !crypto_sign_keypair(pk, sk));

    REQUIRE(crypto_sign_signature(sig, &length, m, sizeof m, ctx, 256, sk) == PQC_ERR_LENGTH && !length);
    REQUIRE(!crypto_sign_signature(sig, &length, m, sizeof m, ctx, 9, sk) && length == sizeof sig);
    REQUIRE(!crypto_sign_verify(sig, length, m, sizeof m, ctx, 9, pk));
    REQUIRE(crypto_sign_verify(sig, length, m, sizeof m, ctx, 8, pk) == PQC_ERR_SIGNATURE);
    REQUIRE(crypto_sign_verify(sig, length - 1, m, sizeof m, ctx, 9, pk) == PQC_ERR_LENGTH);
    REQUIRE(crypto_sign_verify(sig, length + 1, m, sizeof m, ctx, 9, pk) == PQC_ERR_LENGTH);

    memcpy(sm, m, sizeof m);
    REQUIRE(!crypto_sign(sm, &length, sm, sizeof m, NULL, 0, sk) && length == sizeof sm);
    REQUIRE(crypto_sign_open(opened, &length, sm, sizeof sig - 1, NULL, 0, pk) == PQC_ERR_LENGTH && !length);
    REQUIRE(crypto_sign_open(opened, &length, sm, sizeof sm - 1, NULL, 0, pk) == PQC_ERR_SIGNATURE);
    REQUIRE(!length && !opened[0]);
    REQUIRE(!crypto_sign_open(sm, &length, sm, sizeof sm, NULL, 0, pk));
    REQUIRE(length == sizeof m && !memcmp(sm, m, sizeof m));
    printf("%s %zu %zu %zu\n", CRYPTO_ALGNAME, sizeof pk, sizeof sk, sizeof sig);
}
