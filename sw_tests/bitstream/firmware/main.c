/* Runs each scheme that the coprocessor has, and prints checksums of the results.
 *
 * The console would send whole keys, and decoded logic takes most of an hour over those at 115200 baud.
 */
#include <litepqc.h>
#include <litepqc/platform.h>

#define LARGEST_BYTES 2560 /* ML-DSA-44's private key. */

/* A word from the host, repeated. It serves as every seed, message and set of coins. */
static uint8_t input[64];
static uint8_t pk[LARGEST_BYTES], sk[LARGEST_BYTES], sent[LARGEST_BYTES];

static void read_input(void)
{
    size_t length = 0;
    for (int byte; (byte = platform_read()) != '\n' && length < sizeof input;)
        input[length++] = (uint8_t)byte;
    for (size_t i = length; i < sizeof input; i++)
        input[i] = input[i - length];
}

/* Prints the 32-bit FNV-1a hash of a result, or the error of the call that should have made it. */
static void report(int error, const uint8_t *result, size_t size)
{
    uint32_t hash = 0x811c9dc5;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ result[i]) * 0x01000193;
    if (error)
        printf(" %s", pqc_error_name(error));
    else
        printf(" %08lx", hash);
}

static void encrypt(pqc_set set)
{
    const pqc_set_info *sizes = pqc_get_set(set);
    uint8_t received[sizeof input];
    report(pqc_rlwe_keygen_derand(set, PQC_PATH_HW, pk, sk, input), pk, sizes->pk_bytes);
    report(pqc_rlwe_encrypt_derand(set, PQC_PATH_HW, sent, pk, input, input), sent, sizes->ct_bytes);
    report(pqc_rlwe_decrypt(set, PQC_PATH_HW, received, sk, sent), received, sizes->msg_bytes);
}

static void encapsulate(pqc_set set)
{
    const pqc_set_info *sizes = pqc_get_set(set);
    uint8_t shared[PQC_SS_BYTES], received[PQC_SS_BYTES];
    report(pqc_kem_keygen_derand(set, PQC_PATH_HW, pk, sk, input), pk, sizes->pk_bytes);
    report(pqc_kem_encaps_derand(set, PQC_PATH_HW, sent, shared, pk, input), sent, sizes->ct_bytes);
    report(pqc_kem_decaps(set, PQC_PATH_HW, received, sk, sent), received, sizeof received);
}

/* The last result is the verdict, and has no bytes. */
static void sign(pqc_sign_set set)
{
    const pqc_sign_set_info *sizes = pqc_get_sign_set(set);
    report(pqc_sign_keygen_derand(set, PQC_PATH_HW, pk, sk, input), pk, sizes->pk_bytes);
    report(pqc_sign_derand(set, PQC_PATH_HW, sent, sk, input, sizeof input, NULL, 0, input), sent,
           sizes->sig_bytes);
    report(pqc_verify(set, PQC_PATH_HW, sent, pk, input, sizeof input, NULL, 0), NULL, 0);
}

int main(void)
{
    uint8_t drawn;
    printf("selftest=%d random=%d>", pqc_selftest(), pqc_random(&drawn, sizeof drawn));
    read_input();
    if (pqc_has_set(PQC_RLWE512R, PQC_PATH_HW))
        encrypt(PQC_RLWE512R);
    else if (pqc_has_set(PQC_RLWE256, PQC_PATH_HW))
        encrypt(PQC_RLWE256);
    if (pqc_has_set(PQC_MLKEM768, PQC_PATH_HW))
        encapsulate(PQC_MLKEM768);
    if (pqc_has_sign_set(PQC_MLDSA44, PQC_PATH_HW))
        sign(PQC_MLDSA44);
    putchar('>');
    return 0;
}
