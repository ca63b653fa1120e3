/* The known-answer self-test. soc/software/codegen/answers.py computes the answers from the model.
 *
 * It must be short enough for every boot, so the CPU's share is one permutation and its transforms. It
 * must also fit the stack of a small SoC, so each test has one buffer, which outputs share in ways that the
 * public calls do not promise. It calls the back ends itself, and the public calls stay refused meanwhile.
 */
#include "call.h"
#include "cpu/wide.h"
#include "schemes/signatures.h"

/* `sk` is the private key that a KEM must generate, with its public key at `pk_at`. `set` is 0 in an entry
 * that this build leaves out. */
typedef struct {
    pqc_set set;
    uint32_t checksum;
    const uint8_t *sk;
    size_t pk_at;
} set_answer;

/* Of each scheme, the last set that is accelerated and kept is tested. `later` masks those that follow it. */
#define IS_TESTED(set, later) (((PQC_SETS) >> (set) & 1) && !((PQC_SETS) & (later)))

#include <generated/pqc_answers.h>

#define COINS (pattern + sizeof pattern - PQC_COINS_BYTES)

PQC_INLINE size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Refuses a buffer that, with the back end's frames below it, would run into the variables. */
PQC_INLINE int check_room(size_t buffer_bytes, unsigned path)
{
    bool fits = pqc_stack_has_room(buffer_bytes + pqc_backend_stack_bytes(path));
    return fits ? 0 : pqc_hardware_error(PQC_CAUSE_STACK);
}

/* Compares the FNV-1a checksum of a result with the answer. */
static int expect(const uint8_t *data, size_t length, uint32_t answer, unsigned cause)
{
    uint32_t sum = 0x811c9dc5;
    for (size_t i = 0; i < length; i++)
        sum = (sum ^ data[i]) * 0x01000193;
    return sum == answer ? 0 : pqc_hardware_error(cause);
}

/* Keys are whole, aligned words. */
static int expect_key(const void *key, const void *known, size_t length)
{
    typedef uint32_t __attribute__((may_alias)) word;
    for (size_t i = 0; i < length / 4; i++)
        if (((const word *)key)[i] != ((const word *)known)[i])
            return pqc_hardware_error(PQC_CAUSE_TEST_SCHEME);
    return 0;
}

/* Not inlined, so that its frame is gone before the larger tests run. */
__attribute__((noinline)) static int test_hash(pqc_hash_alg alg, unsigned path)
{
    uint8_t digest[64];
    size_t length = alg == PQC_SHA3_256 ? 32 : 64;
    pqc_hash_job job = {
        .alg = alg, .data = pattern, .length = HASHED_BYTES, .digest = digest, .digest_length = length};
    int error = check_room(0, path);
    error = error ? error : PQC_ON(path, PQC_HASH_PATHS, hash, &job);
    return error ? error : expect(digest, length, hash_answers[alg], PQC_CAUSE_TEST_HASH);
}

/* a * a + a, in place. */
static int test_ring(const pqc_ring_info *info, unsigned path)
{
    size_t stride = info->coding_bits[PQC_CODING_WORDS] / 8, length = info->ring.n * stride;
    if (length > PQC_SELFTEST_RING_BYTES)
        return 0;
    int error = check_room(length, path);
    if (error)
        return error;
    uint8_t a[length];
    pqc_zero(a, length);
    for (size_t i = 0; i < info->ring.n; i++)
        a[i * stride] = (i ^ i >> 3) & 3;
    error = PQC_ON(path, PQC_ALL_PATHS, polymul, info, a, a, a, a);
    return error ? error : expect(a, length, ring_answers[info->id.table], PQC_CAUSE_TEST_PRODUCT);
}

/* The buffer is sk ‖ ct ‖ message. The ciphertext replaces the public key, which is read before that. */
static int test_encryption(const pqc_params *p, const set_answer *answer)
{
    size_t checked = p->info.ct_bytes + p->info.msg_bytes;
    size_t length = p->info.sk_bytes + larger(checked, p->info.pk_bytes);
    int error = check_room(length, PQC_PATH_HW);
    if (error)
        return error;
    uint8_t sk[length], *ct = sk + p->info.sk_bytes, *pk = ct;
    error = pqc_hw_encryption_keygen(answer->set, p, pk, sk, pattern);
    error = error ? error : pqc_hw_encryption_encrypt(answer->set, p, ct, pk, pattern, COINS);
    error = error ? error : pqc_hw_encryption_decrypt(answer->set, p, ct + p->info.ct_bytes, sk, ct);
    return error ? error : expect(ct, checked, answer->checksum, PQC_CAUSE_TEST_SCHEME);
}

/* The buffer has room for little more than a private key, s ‖ pk ‖ H(pk) ‖ z. */
static int test_kem(const pqc_params *p, const set_answer *answer)
{
    size_t s_bytes = answer->pk_at, sk_at = larger(p->info.pk_bytes, s_bytes) - s_bytes;
    size_t checked = p->info.ct_bytes + 3 * PQC_SS_BYTES,
           length = larger(sk_at + p->info.sk_bytes, checked + PQC_KEM_SCRATCH_BYTES);
    int error = check_room(length, PQC_PATH_HW);
    if (error)
        return error;
    _Alignas(4) uint8_t buffer[length];
    uint8_t *sk = buffer + sk_at;
    const uint8_t *known_sk = answer->sk, *known_pk = known_sk + s_bytes;

    /* The private key, with the public key written onto its own copy there. */
    error = pqc_hw_kem_keygen(answer->set, p, sk + s_bytes, sk, pattern);
    error = error ? error : expect_key(sk, known_sk, p->info.sk_bytes);

    /* The public key, written over s, which comes out first. */
    error = error ? error : pqc_hw_kem_keygen(answer->set, p, buffer, sk, pattern);
    error = error ? error : expect_key(buffer, known_pk, p->info.pk_bytes);

    /* The ciphertext, and the secret as it is sent, as it is received, and with one bit wrong. */
    uint8_t *ct = buffer, *secrets = ct + p->info.ct_bytes, *scratch = ct + checked;
    error = error ? error : pqc_hw_kem_encaps(answer->set, p, ct, secrets, known_pk, COINS);
    error = error ? error : pqc_hw_kem_decaps(answer->set, p, secrets + PQC_SS_BYTES, known_sk, ct, scratch);
    ct[0] ^= 1;
    error =
        error ? error : pqc_hw_kem_decaps(answer->set, p, secrets + 2 * PQC_SS_BYTES, known_sk, ct, scratch);
    ct[0] ^= 1;
    return error ? error : expect(ct, checked, answer->checksum, PQC_CAUSE_TEST_SCHEME);
}

#if PQC_SIGNS && PQC_HW_SIGN_SETS

/* The buffer is pk ‖ sk, and the signature replaces sk. The message is one whose first attempt is rejected.
 */
__attribute__((noinline)) static int test_signature(void)
{
    const pqc_sign_params *p = pqc_find_sign_set(SIGNER);
    size_t length = p->info.pk_bytes + p->info.sk_bytes;
    int error = check_room(length, PQC_PATH_HW);
    if (error)
        return error;
    _Alignas(4) uint8_t pk[length];
    uint8_t *sk = pk + p->info.pk_bytes, *sig = sk;
    pqc_message message = {.data = pattern, .length = SIGNED_BYTES};

    error = pqc_hw_mldsa_keygen(p, pk, sk, pattern);
    error = error ? error : pqc_hw_mldsa_sign(p, sig, sk, &message, COINS);
    error = error ? error : expect(sig, p->info.sig_bytes, SIGNATURE_ANSWER, PQC_CAUSE_TEST_SIGNING);
    error = error ? error : pqc_hw_mldsa_verify(p, sig, pk, &message);
    if (error)
        return error;
    message.length++;
    error = pqc_hw_mldsa_verify(p, sig, pk, &message);
    return error == PQC_ERR_SIGNATURE ? 0 : error ? error : pqc_hardware_error(PQC_CAUSE_TEST_SIGNING);
}

#else
#define test_signature() 0
#endif

static int test_coprocessor(void)
{
    if (!pqc_is_our_coprocessor())
        return pqc_hardware_error(PQC_CAUSE_SIGNATURE);
    int error = 0;
    const pqc_ring *ring;
    for (pqc_hash_alg alg = PQC_SHA3_256; PQC_HW_KECCAK && !error && alg <= PQC_SHAKE256; alg++)
        error = test_hash(alg, PQC_PATH_HW);
    for (size_t i = 0; !error && (ring = pqc_get_ring(PQC_PATH_HW, i)); i++)
        error = test_ring(pqc_find_ring(ring), PQC_PATH_HW);
    for (size_t i = 0; !error && i < PQC_COUNT(set_answers); i++) {
        const set_answer *answer = &set_answers[i];
        const pqc_params *p = pqc_find_set(answer->set, PQC_HW_SETS);
        if (p)
            error =
                pqc_is_among(answer->set, PQC_KEM_SETS) ? test_kem(p, answer) : test_encryption(p, answer);
    }
    return error ? error : test_signature();
}

#if PQC_SIGNS

/* As test_ring, in the ring of the signature sets. */
__attribute__((noinline)) static int test_wide_ring(void)
{
    size_t length = PQC_WIDE_N * sizeof(pqc_wide);
    int error = check_room(length, PQC_PATH_CPU);
    if (error)
        return error;
    pqc_wide a[length / sizeof(pqc_wide)];
    for (size_t i = 0; i < PQC_WIDE_N; i++)
        a[i] = (i ^ i >> 3) & 3;
    pqc_wide_forward(a, a);
    pqc_wide_pointwise(a, a, a, a);
    pqc_wide_inverse(a, a);
    return expect((const uint8_t *)a, length, WIDE_RING_ANSWER, PQC_CAUSE_TEST_PRODUCT);
}

#else
#define test_wide_ring() 0
#endif

/* Products in `cpu_rings` run the transform modulo every prime. */
static int test_cpu(void)
{
    int error = test_hash(PQC_SHAKE256, PQC_PATH_CPU);
    for (size_t i = 0; !error && i < PQC_COUNT(cpu_rings); i++)
        if (PQC_RING_SETS == ~0u || pqc_rings[cpu_rings[i]].cpu.codings)
            error = test_ring(&pqc_rings[cpu_rings[i]], PQC_PATH_CPU);
    return error ? error : test_wide_ring();
}

int pqc_selftest(void)
{
    if (pqc_state.busy)
        return PQC_ERR_BUSY;
    pqc_hold();
    int error = PQC_HW ? test_coprocessor() : 0;
    if (PQC_WITH_CPU && !error)
        error = test_cpu();
    if (error && error != PQC_ERR_HARDWARE)
        error = pqc_hardware_error(PQC_CAUSE_TEST_REFUSED);
    pqc_state.locked_out = error != 0;
    pqc_release();
    return error;
}
