/* Runs one operation of set SET under the coprocessor's profiler, and sends what that recorded.
 *
 * The set signs MESSAGE_BYTES with SIGNING_COINS if those are defined, and else is a KEM if IS_KEM. EXPECTED
 * is the start of the model's signature, or what the model decrypts, which for a noisy set is not what was
 * sent.
 *
 * STEP is 0 for key generation, 1 for encrypting, encapsulating or signing, and 2 for the rest. The reply is
 * little-endian words: the error, the cycles, the scale, COUNTERS counters, and the samples.
 */
#include <generated/csr.h>
#include <litepqc.h>
#include <platform.h>
#include <string.h>

static uint8_t seed[PQC_MAX_SEED_BYTES], sent[PQC_MAX_MSG_BYTES];
static const uint8_t expected[] = {EXPECTED};

static void send(uint32_t word)
{
    for (unsigned i = 0; i < 4; i++)
        platform_write(word >> 8 * i);
}

#ifdef SIGNING_COINS

static uint8_t pk[PQC_MAX_SIGN_PK_BYTES], sk[PQC_MAX_SIGN_SK_BYTES], sig[PQC_MAX_SIGN_SIG_BYTES];
static const uint8_t coins[] = {SIGNING_COINS};

static inline __attribute__((always_inline)) int run(unsigned step)
{
    if (step == 0)
        return pqc_sign_keygen_derand(SET, PQC_PATH_HW, pk, sk, seed);
    if (step == 1)
        return pqc_sign_derand(SET, PQC_PATH_HW, sig, sk, sent, MESSAGE_BYTES, NULL, 0, coins);
    return pqc_verify(SET, PQC_PATH_HW, sig, pk, sent, MESSAGE_BYTES, NULL, 0);
}

static bool came_out_right(void)
{
    return !memcmp(sig, expected, sizeof expected);
}

#else

static uint8_t pk[PQC_MAX_PK_BYTES], sk[PQC_MAX_SK_BYTES], ct[PQC_MAX_CT_BYTES], received[PQC_MAX_MSG_BYTES];

static inline __attribute__((always_inline)) int run(unsigned step)
{
    bool kem = IS_KEM;
    if (step == 0)
        return (kem ? pqc_kem_keygen_derand : pqc_rlwe_keygen_derand)(SET, PQC_PATH_HW, pk, sk, seed);
    if (step == 1)
        return kem ? pqc_kem_encaps_derand(SET, PQC_PATH_HW, ct, sent, pk, seed)
                   : pqc_rlwe_encrypt_derand(SET, PQC_PATH_HW, ct, pk, sent, seed);
    return (kem ? pqc_kem_decaps : pqc_rlwe_decrypt)(SET, PQC_PATH_HW, received, sk, ct);
}

static bool came_out_right(void)
{
    return !memcmp(IS_KEM ? sent : expected, received, sizeof expected);
}

#endif

static int record(unsigned scale, uint32_t *cycles)
{
    pqc_profiler_scale_write(scale);
    platform_measure_begin();
    pqc_profiler_record_write(1);
    uint32_t start = platform_cycles();
    int error = run(STEP);
    *cycles = platform_cycles() - start;
    pqc_profiler_record_write(0);
    platform_measure_end();
    return error;
}

int main(void)
{
    for (unsigned i = 0; i < sizeof seed; i++)
        seed[i] = i;
    for (unsigned i = 0; i < sizeof sent; i++)
        sent[i] = i;

    int error = pqc_init();
    for (unsigned step = 0; step < 3 && !error; step++)
        error = run(step);

    uint32_t cycles = 0, scale = 0;
    for (bool fits = false; !error && !fits; scale += !fits) {
        error = record(scale, &cycles);
        fits = cycles >> scale < SAMPLES;
    }
    for (unsigned step = STEP + 1; step < 3 && !error; step++)
        error = run(step);
    if (!error && !came_out_right())
        error = 1;

    send(error);
    send(cycles);
    send(scale);
    for (unsigned i = 0; i < COUNTERS + (cycles >> scale); i++) {
        pqc_profiler_index_write(i < COUNTERS ? i : i - COUNTERS);
        (void)pqc_profiler_counter_read(); /* Both take a cycle to follow the index. */
        send(i < COUNTERS ? pqc_profiler_counter_read() : pqc_profiler_sample_read());
    }
    for (;;)
        platform_read();
}
