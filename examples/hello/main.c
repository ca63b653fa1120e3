/* A first program: an ML-KEM exchange with itself. Run it with `litepqc run examples/hello`. */
#include <litepqc.h>
#include <litepqc/platform.h>
#include <string.h>

static uint8_t pk[PQC_MLKEM768_PK_BYTES], sk[PQC_MLKEM768_SK_BYTES], ct[PQC_MLKEM768_CT_BYTES];

int main(void)
{
    uint8_t sent[PQC_SS_BYTES], received[PQC_SS_BYTES];
    printf("Hello from my own firmware\n");

    uint32_t began = platform_cycles();
    int error = pqc_kem_keygen(PQC_MLKEM768, PQC_PATH_AUTO, pk, sk);
    error = error ? error : pqc_kem_encaps(PQC_MLKEM768, PQC_PATH_AUTO, ct, sent, pk);
    error = error ? error : pqc_kem_decaps(PQC_MLKEM768, PQC_PATH_AUTO, received, sk, ct);
    uint32_t cycles = platform_cycles() - began;
    pqc_zero(sk, sizeof sk);

    if (error || memcmp(sent, received, sizeof sent) != 0) {
        printf("The exchange failed: %s\n", error ? pqc_error_name(error) : "the secrets differ");
        return 1;
    }
    printf("Both sides have the secret %02x%02x%02x%02x... after %lu cycles\n", sent[0], sent[1], sent[2],
           sent[3], cycles);
    return 0;
}
