/* The known-answer self-test. soc/codegen/answers.py computes the answers from the model.
 *
 * It must be short enough for every boot, so the CPU's share is one permutation and its transform tables.
 */
#include "call.h"

#include <generated/pqc_answers.h>

#define BUFFER_BYTES (PQC_MAX_PK_BYTES + PQC_MAX_SK_BYTES + PQC_MAX_CT_BYTES + 3 * PQC_SS_BYTES)

typedef struct {
    uint8_t pattern[PQC_MAX_SEED_BYTES];
    uint8_t buffer[BUFFER_BYTES];
} workspace;

/* Compares the FNV-1a checksum of a result with the answer. */
static int expect(const uint8_t *data, size_t length, uint32_t answer, unsigned cause)
{
    uint32_t sum = 0x811c9dc5;
    for (size_t i = 0; i < length; i++)
        sum = (sum ^ data[i]) * 0x01000193;
    return sum == answer ? 0 : pqc_hardware_error(cause);
}

static int test_hash(workspace *w, pqc_hash_alg alg, pqc_path path)
{
    size_t length = alg == PQC_SHA3_256 ? 32 : 64;
    int error = pqc_hash(alg, path, w->buffer, length, w->pattern, 71);
    return error ? error : expect(w->buffer, length, hash_answers[alg], PQC_CAUSE_TEST_HASH);
}

static int test_ring(workspace *w, const pqc_ring_info *info, pqc_path path)
{
    uint8_t *a = w->buffer;
    size_t stride = info->word_bits / 8, length = info->ring.n * stride;
    if (length > sizeof w->buffer)
        return 0;
    pqc_zero(a, length);
    for (size_t i = 0; i < info->ring.n; i++)
        a[i * stride] = (i ^ i >> 3) & 3;
    int error = pqc_polymul(&info->ring, path, a, a, a, a);
    return error ? error : expect(a, length, ring_answers[info->id.table], PQC_CAUSE_TEST_PRODUCT);
}

static int test_set(workspace *w, pqc_set set)
{
    const pqc_set_info *info = pqc_get_set(set);
    const uint8_t *coins = w->pattern + sizeof w->pattern - PQC_COINS_BYTES;
    uint8_t *pk = w->buffer, *sk = pk + info->pk_bytes, *ct = sk + info->sk_bytes, *out = ct + info->ct_bytes;
    size_t length = info->ct_bytes;
    int error;
    if (info->scheme == PQC_SCHEME_RLWE) {
        error = pqc_rlwe_keygen_derand(set, PQC_PATH_HW, pk, sk, w->pattern);
        error = error ? error : pqc_rlwe_encrypt_derand(set, PQC_PATH_HW, ct, pk, w->pattern, coins);
        error = error ? error : pqc_rlwe_decrypt(set, PQC_PATH_HW, out, sk, ct);
        length += info->msg_bytes;
    } else {
        error = pqc_kem_keygen_derand(set, PQC_PATH_HW, pk, sk, w->pattern);
        error = error ? error : pqc_kem_encaps_derand(set, PQC_PATH_HW, ct, out, pk, coins);
        error = error ? error : pqc_kem_decaps(set, PQC_PATH_HW, out + PQC_SS_BYTES, sk, ct);
        ct[0] ^= 1;
        error = error ? error : pqc_kem_decaps(set, PQC_PATH_HW, out + 2 * PQC_SS_BYTES, sk, ct);
        ct[0] ^= 1;
        length += 3 * PQC_SS_BYTES;
    }
    return error ? error : expect(ct, length, set_answers[set - PQC_SET_FIRST], PQC_CAUSE_TEST_SCHEME);
}

static int test_coprocessor(workspace *w)
{
    int error = 0;
    const pqc_ring *ring;
    for (pqc_hash_alg alg = PQC_SHA3_256; PQC_HW_KECCAK && !error && alg <= PQC_SHAKE256; alg++)
        error = test_hash(w, alg, PQC_PATH_HW);
    for (size_t i = 0; !error && (ring = pqc_get_ring(PQC_PATH_HW, i)); i++)
        error = test_ring(w, pqc_find_ring(ring), PQC_PATH_HW);
    /* The last accelerated set of each scheme. */
    unsigned tested = 0;
    for (pqc_set set = PQC_SET_LAST; !error && set >= PQC_SET_FIRST; set--) {
        unsigned scheme = 1u << pqc_get_set(set)->scheme;
        if (pqc_has_set(set, PQC_PATH_HW) && !(tested & scheme)) {
            tested |= scheme;
            error = test_set(w, set);
        }
    }
    return error;
}

/* Saber's ring is multiplied modulo both R-LWE primes, so two rings reach all three transforms. */
static int test_cpu(workspace *w)
{
    static const pqc_set owners[] = {PQC_MLKEM768, PQC_SABER};
    int error = test_hash(w, PQC_SHAKE256, PQC_PATH_CPU);
    for (size_t i = 0; !error && i < PQC_COUNT(owners); i++)
        error = test_ring(w, &pqc_rings[pqc_sets[owners[i] - PQC_SET_FIRST].ring.table], PQC_PATH_CPU);
    return error;
}

int pqc_selftest(void)
{
    if (pqc_state.busy)
        return PQC_ERR_BUSY;
    workspace w;
    for (size_t i = 0; i < sizeof w.pattern; i++)
        w.pattern[i] = (uint8_t)i;
    pqc_state.locked_out = 0;
    int error = PQC_HW ? test_coprocessor(&w) : 0;
    if (PQC_WITH_CPU && !error)
        error = test_cpu(&w);
    if (error && error != PQC_ERR_HARDWARE)
        error = pqc_hardware_error(PQC_CAUSE_TEST_REFUSED);
    pqc_state.locked_out = error != 0;
    return error;
}
