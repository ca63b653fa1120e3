/* A firmware that calls the three operations of SET, for size.py to measure. It is never run. */
#include <litepqc.h>

static uint8_t pk[PQC_MAX_PK_BYTES], sk[PQC_MAX_SK_BYTES], ct[PQC_MAX_CT_BYTES];
static uint8_t seed[PQC_MAX_SEED_BYTES], coins[PQC_COINS_BYTES], payload[PQC_MAX_MSG_BYTES];

int main(void)
{
#if ENCRYPTS
    return pqc_rlwe_keygen_derand(SET, PQC_PATH_AUTO, pk, sk, seed) ||
           pqc_rlwe_encrypt_derand(SET, PQC_PATH_AUTO, ct, pk, payload, coins) ||
           pqc_rlwe_decrypt(SET, PQC_PATH_AUTO, payload, sk, ct);
#else
    return pqc_kem_keygen_derand(SET, PQC_PATH_AUTO, pk, sk, seed) ||
           pqc_kem_encaps_derand(SET, PQC_PATH_AUTO, ct, payload, pk, coins) ||
           pqc_kem_decaps(SET, PQC_PATH_AUTO, payload, sk, ct);
#endif
}
