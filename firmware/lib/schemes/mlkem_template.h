/* ML-KEM. Algorithm and line numbers are those of FIPS 203.
 *
 * The matrix is never stored: each entry is sampled while the multiplier takes the one before.
 */
#include "kem_template.h"

_Static_assert(!(OP_SETS & PQC_MLKEM_SETS) || OP_TRANSFORMS,
               "ML-KEM's keys are transforms, so it needs the NTT");

/* SamplePolyCBD(PRF(noise seed, nonce)) */
PQC_INLINE void mlkem_noise(unsigned d, unsigned distribution, unsigned nonce)
{
    op_hash_seed(PQC_SHAKE256, SEED_NOISE, 1, nonce);
    op_sample(d, distribution);
}

/* A[row, column] = SampleNTT(rho ‖ column ‖ row) */
PQC_INLINE void mlkem_entry(unsigned d, unsigned row, unsigned column)
{
    op_hash_seed(PQC_SHAKE128, SEED_RHO, 2, column | row << 8);
    op_sample(d, PQC_DIST_UNIFORM);
}

/* Algorithms 13 and 16. */
int ON_PATH(mlkem_keygen)(const pqc_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    unsigned k = set->rank, entry = ENTRY;
    size_t bytes = set->poly_bytes;

    op_ring(set->ring);
    op_seed_load(SEED_M, seed);
    op_hash_seed(PQC_SHA3_512, SEED_M, 1, k); /* 1: (rho, sigma) = G(d ‖ k) */
    op_squeeze_seed(SEED_RHO);
    op_squeeze_seed(SEED_NOISE);
    op_publish(SEED_RHO);
    op_seed_load(SEED_REJECT, seed + PQC_SEED_BYTES);

    for (unsigned i = 0; i < k; i++) {
        mlkem_noise(SECRET + i, set->noise, i); /* 9, 16, 20: s */
        op_ntt(SECRET + i, SECRET + i);
        op_store(SECRET + i, PQC_CODING_PACKED, NO_ABSORB, sk + i * bytes);
    }
    op_seed_store(SEED_RHO, pk + k * bytes);
    for (unsigned i = 0; i < k; i++) {
        mlkem_noise(RESULT + i, set->noise, k + i); /* 13, 17: e */
        op_ntt(RESULT + i, RESULT + i);
        for (unsigned j = 0; j < k; j++, entry = next_entry(entry)) {
            mlkem_entry(entry, i, j); /* 18: t = A * s + e */
            op_pointwise_add(RESULT + i, entry, SECRET + j, RESULT + i);
        }
        if (i + 1 < k)
            op_store(RESULT + i, PQC_CODING_PACKED, NO_ABSORB, pk + i * bytes); /* 19 */
    }
    kem_complete_sk(set, sk, PQC_CODING_PACKED, bytes);
    op_store(RESULT + k - 1, PQC_CODING_PACKED, NO_ABSORB, pk + (k - 1) * bytes);
    return op_end(PQC_ERR_HARDWARE, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

/* Algorithm 14, with m, r and rho in their registers. v comes first, so that its loads of t wait behind no
 * store. A key that is encrypted to for the first time gets the modulus check of section 7.2. */
static void mlkem_encrypt(const pqc_params *set, kem_ciphertext ct, const uint8_t *pk)
{
    enum { ERROR = RESULT, MU, SUM };
    unsigned k = set->rank, entry = ENTRY, sum = SUM;

    for (unsigned j = 0; j < k; j++) {
        mlkem_noise(SECRET + j, set->noise, j); /* 10, 18: y */
        op_ntt(SECRET + j, SECRET + j);
    }

    mlkem_noise(ERROR, PQC_DIST_BINOMIAL2, 2 * k);  /* 17: e2 */
    op_seed_decode(MU, PQC_CODING_MESSAGE, SEED_M); /* 20 */
    op_add(ERROR, ERROR, MU);
    for (unsigned j = 0; j < k; j++, entry = next_entry(entry)) {
        op_load(entry, PQC_CODING_PACKED, ct.out ? BAD_INPUT : UNCHECKED, NO_ABSORB,
                pk + j * set->poly_bytes);
        accumulate(sum, entry, SECRET + j, j == 0);
    }
    op_intt(sum, sum);
    op_add(sum, sum, ERROR);                     /* 21: v = t * y + e2 + mu */
    kem_emit(sum, set->v, ct, k * set->u_bytes); /* 23 */

    for (unsigned i = 0; i < k; i++) {
        sum ^= OP_OVERLAPS;
        for (unsigned j = 0; j < k; j++, entry = next_entry(entry)) {
            mlkem_entry(entry, j, i);
            accumulate(sum, entry, SECRET + j, j == 0);
        }
        op_intt(sum, sum);
        mlkem_noise(ERROR, PQC_DIST_BINOMIAL2, k + i); /* 14: e1 */
        op_add(sum, sum, ERROR);                       /* 19: u = transpose(A) * y + e1 */
        kem_emit(sum, set->u, ct, i * set->u_bytes);   /* 22 */
    }
}

/* Algorithm 17. */
int ON_PATH(mlkem_encaps)(const pqc_params *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins)
{
    op_ring(set->ring);
    kem_hash(SEED_HASH, set->info.pk_bytes, pk);
    op_seed_load(SEED_M, coins);
    kem_derive(); /* 1 */
    op_seed_load(SEED_RHO, pk + set->info.pk_bytes - PQC_SEED_BYTES);
    mlkem_encrypt(set, (kem_ciphertext){.out = ct}, pk); /* 2 */
    op_seed_store(SEED_KEY, ss);
    return op_end(PQC_ERR_KEY, ct, set->info.ct_bytes, ss, PQC_SS_BYTES);
}

/* Algorithms 15 and 18. The ciphertext is hashed for the rejection secret as it is loaded. */
int ON_PATH(mlkem_decaps)(const pqc_params *set, uint8_t *ss, const uint8_t *sk, const uint8_t *ct)
{
    enum { V = RESULT, W = RESULT + 3 };
    unsigned k = set->rank, entry = ENTRY;

    op_ring(set->ring);
    op_hash_begin(PQC_SHAKE256);
    op_absorb(PQC_SEED_BYTES, sk + kem_z_at(set));
    for (unsigned i = 0; i < k; i++, entry = next_entry(entry)) {
        op_load(SECRET + i, set->u, UNCHECKED, ABSORB, ct + i * set->u_bytes);
        op_ntt(SECRET + i, SECRET + i);
        op_load(entry, PQC_CODING_PACKED, UNCHECKED, NO_ABSORB, sk + i * set->poly_bytes);
        accumulate(W, entry, SECRET + i, i == 0);
    }
    op_intt(W, W);
    op_load(V, set->v, UNCHECKED, ABSORB, ct + k * set->u_bytes);
    op_hash_end(0, 0);
    op_squeeze_seed(SEED_REJECT); /* 7: J(z ‖ c) */
    op_seed_load(SEED_HASH, sk + kem_hash_at(set));
    op_seed_load(SEED_RHO, sk + kem_hash_at(set) - PQC_SEED_BYTES);
    op_sub(W, V, W); /* 5: m = Compress(v - s * u) */
    op_seed_encode(W, PQC_CODING_MESSAGE, SEED_M);

    kem_derive();                                                              /* 6 */
    mlkem_encrypt(set, (kem_ciphertext){.expected = ct}, sk + kem_pk_at(set)); /* 8 */
    op_select(SEED_KEY, SEED_REJECT);                                          /* 9 to 11 */
    op_seed_store(SEED_KEY, ss);
    return op_end(PQC_ERR_HARDWARE, ss, PQC_SS_BYTES, NULL, 0);
}
