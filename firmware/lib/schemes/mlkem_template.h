/* ML-KEM. Algorithm and line numbers are those of FIPS 203.
 *
 * The matrix is never stored: each entry is sampled while the multiplier takes an earlier one. The
 * MLKEM_ names are slots: kem_slots_coprocessor.h and kem_slots_cpu.h show what each holds, and when.
 * `turn` counts the polynomials sampled so far, by which MLKEM_DRAWN rotates through its buffers.
 * backend.h explains ON_PATH, and base/ops.h the op_ functions.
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

/* d = NTT(SamplePolyCBD(PRF(noise seed, nonce))) */
PQC_INLINE void mlkem_secret(const pqc_params *set, unsigned d, unsigned nonce, unsigned *turn)
{
    unsigned drawn = MLKEM_DRAWN(turn, d);
    mlkem_noise(drawn, set->noise, nonce);
    op_ntt(d, drawn);
}

/* ---- Key generation: algorithms 13 and 16 ---- */

/* (rho, sigma) = G(d ‖ k), where the seed is d ‖ z. */
PQC_INLINE void mlkem_expand_seed(unsigned k, const uint8_t *seed)
{
    op_hash_random(PQC_SHA3_512, SEED_NOISE, 2, seed, 1, k);
    op_squeeze_seed(SEED_RHO);
    op_squeeze_seed(SEED_NOISE);
    op_publish(SEED_RHO);
}

/* t = A * NTT(s) + NTT(e), for row i. Returns its slot. If t is not kept, that is the slot of the row's last
 * entry, so that the next row can begin while this one is stored. */
PQC_INLINE unsigned mlkem_make_t(const pqc_params *set, unsigned k, unsigned i, unsigned *turn)
{
    unsigned sum = MLKEM_KEEPS_T(k) ? MLKEM_NEW_T(i) : MLKEM_FACTOR(k), t = sum;
    mlkem_secret(set, sum, k + i, turn);
    for (unsigned j = 0; j < k; j++) {
        unsigned entry = MLKEM_DRAWN(turn, MLKEM_SUM(0));
        mlkem_entry(entry, i, j);
        if (j + 1 == k && !MLKEM_KEEPS_T(k))
            t = entry;
        op_pointwise_add(t, entry, MLKEM_FACTOR(j), sum);
    }
    return t;
}

int ON_PATH(mlkem_keygen)(const pqc_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    unsigned k = set->rank, turn = 0, stride = MLKEM_NEW_T(1) - MLKEM_NEW_T(0);
    size_t bytes = set->poly_bytes;

    op_ring(set->ring);
    mlkem_expand_seed(k, seed); /* 1 */
    for (unsigned i = 0; i < k; i++) {
        mlkem_secret(set, MLKEM_FACTOR(i), i, &turn);                            /* 9, 16: s */
        op_store(MLKEM_FACTOR(i), PQC_CODING_PACKED, NO_ABSORB, sk + i * bytes); /* 20 */
    }
    for (unsigned i = 0; i + 1 < k; i++) {
        unsigned t = mlkem_make_t(set, k, i, &turn);               /* 5, 13, 17, 18 */
        op_store(t, PQC_CODING_PACKED, NO_ABSORB, pk + i * bytes); /* 19 */
        if (!MLKEM_KEEPS_T(k))
            op_store(t, PQC_CODING_PACKED, NO_ABSORB, sk + kem_pk_at(set) + i * bytes);
    }
    unsigned last_t = mlkem_make_t(set, k, k - 1, &turn);
    if (MLKEM_KEEPS_T(k))
        kem_complete_keys(set, pk, sk, 0, MLKEM_NEW_T(0), stride, PQC_CODING_PACKED, bytes);
    else
        kem_complete_keys(set, pk, sk, k - 1, last_t, stride, PQC_CODING_PACKED, bytes);
    return op_end(PQC_ERR_HARDWARE, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

/* ---- Encryption: algorithm 14 ---- */

/* The entries of transpose(A) are numbered row by row, and sampled in that order. This samples those before
 * `end` that `sampled` has not counted yet. */
PQC_INLINE void mlkem_sample_until(unsigned k, unsigned end, unsigned *sampled)
{
    for (; *sampled < end && *sampled < k * k; ++*sampled) {
        unsigned row = 0, column = *sampled;
        for (; column >= k; column -= k)
            row++;
        mlkem_entry(MLKEM_ENTRY(k, *sampled), column, row); /* 6 */
    }
}

/* Draws y, and makes v = t * y + e2 + mu. */
PQC_INLINE void mlkem_make_v(const pqc_params *set, unsigned k, kem_ciphertext ct, unsigned *sampled)
{
    bool decapsulating = !ct.out;
    unsigned sum = MLKEM_SUM(0), turn = 0;
    unsigned v = mlkem_t(0, decapsulating), mu = mlkem_t(1, decapsulating); /* They reuse t's slots. */

    for (unsigned j = 0; j < k; j++) {
        mlkem_secret(set, MLKEM_FACTOR(j), j, &turn); /* 10, 18: y */
        if (MLKEM_LEAD(k) && j + 1 == k)
            mlkem_sample_until(k, 1, sampled);
        accumulate(sum, mlkem_t(j, decapsulating), MLKEM_FACTOR(j), j == 0);
    }
    mlkem_noise(v, PQC_DIST_BINOMIAL2, 2 * k); /* 17: e2 */
    op_intt(sum, sum);
    mlkem_sample_until(k, MLKEM_LEAD(k), sampled);
    op_seed_decode(mu, PQC_CODING_MESSAGE, SEED_M); /* 20 */
    op_add(v, v, mu);
    op_add(v, v, sum);      /* 21 */
    kem_emit_v(set, v, ct); /* 23 */
}

/* u = transpose(A) * y + e1, for row i. */
PQC_INLINE void mlkem_make_u(const pqc_params *set, unsigned k, kem_ciphertext ct, unsigned i,
                             unsigned *sampled)
{
    unsigned sum = MLKEM_SUM(i + 1), u = mlkem_t((i + 1) % 2, !ct.out);

    for (unsigned j = 0, n = i * k; j < k; j++, n++) {
        mlkem_sample_until(k, n + 1, sampled);
        accumulate(sum, MLKEM_ENTRY(k, n), MLKEM_FACTOR(j), j == 0);
        if (MLKEM_LEAD(k))
            mlkem_sample_until(k, n + 1 + MLKEM_LEAD(k), sampled);
    }
    op_intt(sum, sum);
    mlkem_noise(u, PQC_DIST_BINOMIAL2, k + i); /* 14: e1 */
    op_add(u, u, sum);                         /* 19 */
    kem_emit_u(set, u, ct, i);                 /* 22 */
}

/* t is in its slots, and m, r and rho are in their registers. v comes first: it needs no matrix, so the
 * multiplier makes it while Keccak begins to sample that. A full queue at the multiplier stops all later
 * commands, so the sampling is issued MLKEM_LEAD entries before their products. `sampled` entries are there
 * already. */
static void mlkem_encrypt(const pqc_params *set, kem_ciphertext ct, unsigned sampled)
{
    unsigned k = set->rank;
    mlkem_make_v(set, k, ct, &sampled);
    for (unsigned i = 0; i < k; i++)
        mlkem_make_u(set, k, ct, i, &sampled);
}

/* ---- Encapsulation: algorithm 17 ---- */

/* The key is read once. One pass hashes it, decodes it, and makes the modulus check of section 7.2. */
PQC_INLINE void mlkem_load_and_hash_pk(const pqc_params *set, const uint8_t *pk)
{
    op_hash_begin(PQC_SHA3_256);
    for (unsigned i = 0; i < set->rank; i++)
        op_load(mlkem_t(i, false), PQC_CODING_PACKED, BAD_INPUT, ABSORB, pk + i * set->poly_bytes);
    op_seed_load(SEED_RHO, pk + set->info.pk_bytes - PQC_SEED_BYTES);
    op_absorb_seed(SEED_RHO);
    op_hash_end(0, 0);
}

int ON_PATH(mlkem_encaps)(const pqc_params *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins)
{
    op_ring(set->ring);
    mlkem_load_and_hash_pk(set, pk);
    op_squeeze_seed(SEED_HASH);
    op_random(SEED_M, 1, coins);
    kem_derive(); /* 1 */
    op_seed_store(SEED_KEY, ss);
    mlkem_encrypt(set, (kem_ciphertext){.out = ct}, 0); /* 2 */
    return op_end(PQC_ERR_KEY, ct, set->info.ct_bytes, ss, PQC_SS_BYTES);
}

/* ---- Decapsulation: algorithms 15 and 18 ---- */

/* The first slot for the CPU's copy of the ciphertext. The coprocessor makes none. */
enum { MLKEM_COPY = MLKEM_SUM(0) + 1 };

/* Loads the ciphertext, and leaves s * u in the first sum. It is read once, so z ‖ c is hashed meanwhile. */
PQC_INLINE void mlkem_load_and_hash_ct(const pqc_params *set, unsigned k, const uint8_t *sk,
                                       const uint8_t *ct)
{
    op_hash_begin(PQC_SHAKE256);
    op_absorb(PQC_SEED_BYTES, sk + kem_z_at(set));
    for (unsigned i = 0; i < k; i++) {
        unsigned u = MLKEM_U(i), s = MLKEM_S(i);
        op_load(u, set->u, UNCHECKED, ABSORB, ct + i * set->u_bytes);
        op_ntt(MLKEM_FACTOR(i), u);
        op_load(s, PQC_CODING_PACKED, UNCHECKED, NO_ABSORB, sk + i * set->poly_bytes);
        accumulate(MLKEM_SUM(0), s, MLKEM_FACTOR(i), i == 0);
    }
    op_intt(MLKEM_SUM(0), MLKEM_SUM(0));
    op_load(MLKEM_V(k), set->v, UNCHECKED, ABSORB, ct + k * set->u_bytes);
    op_hash_end(0, 0);
}

/* m = Compress(v - s * u). Keccak is idle meanwhile, so it may start on the re-encryption's matrix. */
PQC_INLINE void mlkem_decrypt(unsigned k)
{
    if (MLKEM_SAMPLES_AHEAD(k))
        mlkem_entry(MLKEM_ENTRY(k, 0), 0, 0);
    op_sub(MLKEM_M, MLKEM_V(k), MLKEM_SUM(0));
    op_seed_encode(MLKEM_M, PQC_CODING_MESSAGE, SEED_M);
    mlkem_keep_u(k);
}

/* Encrypts m under the public key that `sk` holds, and compares the result with the ciphertext. */
PQC_INLINE void mlkem_reencrypt(const pqc_params *set, unsigned k, const uint8_t *sk, kem_expected expected)
{
    for (unsigned i = 0; i < k; i++)
        op_load(mlkem_t(i, true), PQC_CODING_PACKED, UNCHECKED, NO_ABSORB,
                sk + kem_pk_at(set) + i * set->poly_bytes);
    kem_expect(set, expected, MLKEM_V(k));
    mlkem_encrypt(set, (kem_ciphertext){.expected = expected}, MLKEM_SAMPLES_AHEAD(k));
}

int ON_PATH(mlkem_decaps)(const pqc_params *set, uint8_t *ss, const uint8_t *sk, const uint8_t *ct,
                          uint8_t *scratch)
{
    unsigned k = set->rank;

    op_ring(set->ring);
    kem_expected expected = kem_receive(set, &ct, MLKEM_COPY, scratch);
    mlkem_load_and_hash_ct(set, k, sk, ct);
    op_seed_load(SEED_HASH, sk + kem_hash_at(set)); /* 3 */
    op_seed_load(SEED_RHO, sk + kem_hash_at(set) - PQC_SEED_BYTES);
    op_squeeze_seed(SEED_REJECT);          /* 7: J(z ‖ c) */
    mlkem_decrypt(k);                      /* 5 */
    kem_derive();                          /* 6 */
    mlkem_reencrypt(set, k, sk, expected); /* 8 */
    op_select(SEED_KEY, SEED_REJECT);      /* 9 to 11 */
    op_seed_store(SEED_KEY, ss);
    return op_end(PQC_ERR_HARDWARE, ss, PQC_SS_BYTES, NULL, 0);
}
