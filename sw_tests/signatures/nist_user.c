/* Follows the #include of one set's header. It runs before main, and prints a line for what goes wrong. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define REQUIRE(condition) (void)((condition) || printf("%s fails: %s\n", CRYPTO_ALGNAME, #condition))

/* With the message at `offset` from the start of sm. A call that fails must leave its input. */
static void sign_over_the_message(ptrdiff_t offset, const uint8_t *pk, const uint8_t *sk)
{
    enum { MARGIN = 16 };
    static const uint8_t text[] = "meter=42", ctx[256], zeros[MARGIN + CRYPTO_BYTES + 2 * MARGIN];
    uint8_t buffer[sizeof zeros] = {0}, *sm = buffer + MARGIN, *m = sm + offset,
                          bad_sk[CRYPTO_SECRETKEYBYTES];
    size_t length, opened;
    memset(bad_sk, 0xff, sizeof bad_sk);

    /* One call is refused before it starts, and one fails on its way. */
    memcpy(m, text, sizeof text);
    REQUIRE(crypto_sign(sm, &length, m, sizeof text, ctx, 256, sk) == PQC_ERR_LENGTH && !length);
    REQUIRE(crypto_sign(sm, &length, m, sizeof text, ctx, 255, bad_sk) == PQC_ERR_KEY && !length);
    REQUIRE(!memcmp(m, text, sizeof text));
    memset(m, 0, sizeof text);
    REQUIRE(!memcmp(buffer, zeros, sizeof zeros));

    memcpy(m, text, sizeof text);
    REQUIRE(!crypto_sign(sm, &length, m, sizeof text, ctx, 255, sk));
    REQUIRE(crypto_sign_open(m, &opened, sm, length, ctx, 254, pk) == PQC_ERR_SIGNATURE && !opened);
    REQUIRE(!crypto_sign_open(m, &opened, sm, length, ctx, 255, pk));
    REQUIRE(opened == sizeof text && !memcmp(m, text, sizeof text));
}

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

    const ptrdiff_t offsets[] = {
        -16, -4, 0, 4, CRYPTO_BYTES - 4, CRYPTO_BYTES, CRYPTO_BYTES + 4, CRYPTO_BYTES + 16};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++)
        sign_over_the_message(offsets[i], pk, sk);
    printf("%s %zu %zu %zu\n", CRYPTO_ALGNAME, sizeof pk, sizeof sk, sizeof sig);
}
