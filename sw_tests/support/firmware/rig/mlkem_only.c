/* All that a firmware needs to use ML-KEM-768, for its size. */
#include <litepqc/mlkem768.h>
#include <platform.h>

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES],
    ss[CRYPTO_BYTES];

int main(void)
{
    uint8_t samples[PLATFORM_ENTROPY_BYTES];
    return pqc_init() || !platform_entropy(samples) || pqc_random_seed(samples, sizeof samples) ||
           crypto_kem_keypair(pk, sk) || crypto_kem_enc(ct, ss, pk) || crypto_kem_dec(ss, ct, sk);
}
