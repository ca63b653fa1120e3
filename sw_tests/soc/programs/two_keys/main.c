/* A user's firmware that makes a key at once, and another after each byte of input. */
#include <litepqc.h>
#include <litepqc/platform.h>
#include <string.h>

int main(void)
{
    static const uint8_t zeros[PQC_MLKEM512_SK_BYTES];
    static uint8_t pk[PQC_MLKEM512_PK_BYTES], sk[PQC_MLKEM512_SK_BYTES];
    for (;;) {
        memset(sk, 0, sizeof sk);
        int status = pqc_kem_keygen(PQC_MLKEM512, PQC_PATH_AUTO, pk, sk);
        printf("status %d, %s key\n", status, memcmp(sk, zeros, sizeof sk) ? "a" : "no");
        platform_read();
    }
}
