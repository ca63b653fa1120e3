/* The load that speed.py times. For each byte that arrives it runs ML-KEM-768 round trips, on the coprocessor
 * for 'h' and otherwise on the CPU, and answers with the cycles that they took, or 0 if one went wrong. */
#include <string.h>

#include "litepqc.h"
#include "platform.h"

#define LEAST_CYCLES 1000000

static bool round_trip(pqc_path path)
{
    static const uint8_t seed[64] = {1}, coins[32] = {2};
    static uint8_t pk[1184], sk[2400], ct[1088];
    uint8_t sent[32], received[32];
    return pqc_kem_keygen_derand(PQC_MLKEM768, path, pk, sk, seed) == 0 &&
           pqc_kem_encaps_derand(PQC_MLKEM768, path, ct, sent, pk, coins) == 0 &&
           pqc_kem_decaps(PQC_MLKEM768, path, received, sk, ct) == 0 &&
           memcmp(sent, received, sizeof sent) == 0;
}

int main(void)
{
    bool good = pqc_init() == 0;
    for (;;) {
        int request = platform_read();
        uint32_t began = platform_cycles();
        while (good && request != '\n' && platform_cycles() - began < LEAST_CYCLES)
            good = round_trip(request == 'h' ? PQC_PATH_HW : PQC_PATH_CPU);
        uint32_t cycles = good ? platform_cycles() - began : 0;
        for (unsigned i = 0; i < sizeof cycles; i++)
            platform_write(cycles >> 8 * i);
    }
}
