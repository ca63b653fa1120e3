/* Follows the #include of one set's header. It runs before main. */
#include <stdio.h>
#include <string.h>

__attribute__((constructor)) static void exchange(void)
{
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
    uint8_t sent[CRYPTO_BYTES] = {0}, received[CRYPTO_BYTES] = {1};
    bool failed = pqc_random_seed(sent, sizeof sent) || crypto_kem_keypair(pk, sk) ||
                  crypto_kem_enc(ct, sent, pk) || crypto_kem_dec(received, ct, sk) ||
                  memcmp(sent, received, sizeof sent);
    printf("%s %zu %zu %zu %zu %s\n", CRYPTO_ALGNAME, sizeof pk, sizeof sk, sizeof ct, sizeof sent,
           failed ? "failed" : "agreed");
}
