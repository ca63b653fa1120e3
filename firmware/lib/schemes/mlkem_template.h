/* ML-KEM. Algorithm and line numbers are those of FIPS 203.
 *
 * The matrix is never stored: each entry is sampled while the multiplier takes the one before.
 */
#include "kem_template.h"

_Static_assert(!(OP_SETS & PQC_MLKEM_SETS) || OP_TRANSFORMS,
               "ML-KEM's keys are transforms, so it needs the NTT");

/* A transform keeps its slot's bank busy. So where units overlap, the multiplier writes only to even slots,
 * and the others only to odd ones, in another bank. Where they do not, slots that are not in use at once
 * coincide. */
enum { MLKEM_STRIDE = 1 + OP_OVERLAPS };

_Static_assert(!(OP_SETS & PQC_MLKEM_SETS) || !OP_OVERLAPS || OP_SLOTS >= 16, "ML-KEM needs more slots");

/* The transform of s[i], y[i] or u[i]. */
PQC_INLINE unsigned mlkem_factor(unsigned i)
{
    return i * MLKEM_STRIDE;
}

/* t[i] as key generation sums it. */
PQC_INLINE unsigned mlkem_new_t(unsigned i)
{
    return (4 + i) * MLKEM_STRIDE;
}

/* One of two sums in an encryption, of which the first is v. */
PQC_INLINE unsigned mlkem_sum(unsigned i)
{
    return OP_OVERLAPS ? 8 + 2 * (i % 2) : 8;
}

/* t[i] as it was loaded. A decapsulation that keeps the ciphertext in slots has only two odd ones left, so
 * the others borrow those of y[3] and of the second sum, which are not needed until they are spent. */
PQC_INLINE unsigned mlkem_t(unsigned i, bool decapsulating)
{
    if (decapsulating && !OP_COPIES && i >= 2)
        return i == 2 ? mlkem_factor(3) : mlkem_sum(1);
    return OP_OVERLAPS ? 9 + 2 * i : 4 + i;
}

/* Where units overlap, one of four buffers. */
PQC_INLINE unsigned mlkem_nth_buffer(unsigned n)
{
    return 1 + 2 * (n % 4);
}

/* The next of the buffers that take turns to be sampled or loaded into. `otherwise` is a slot that is free.
 */
PQC_INLINE unsigned mlkem_buffer(unsigned *turn, unsigned otherwise)
{
    return OP_OVERLAPS ? mlkem_nth_buffer((*turn)++) : otherwise;
}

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
    unsigned drawn = mlkem_buffer(turn, d);
    mlkem_noise(drawn, set->noise, nonce);
    op_ntt(d, drawn);
}

/* Algorithms 13 and 16. */
int ON_PATH(mlkem_keygen)(const pqc_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    unsigned k = set->rank, turn = 0;
    size_t bytes = set->poly_bytes;

    op_ring(set->ring);
    op_seed_load(SEED_M, seed);
    op_hash_seed(PQC_SHA3_512, SEED_M, 1, k); /* 1: (rho, sigma) = G(d ‖ k) */
    op_seed_load(SEED_REJECT, seed + PQC_SEED_BYTES);
    op_squeeze_seed(SEED_RHO);
    op_squeeze_seed(SEED_NOISE);
    op_publish(SEED_RHO);

    for (unsigned i = 0; i < k; i++) {
        mlkem_secret(set, mlkem_factor(i), i, &turn);                            /* 9, 16: s */
        op_store(mlkem_factor(i), PQC_CODING_PACKED, NO_ABSORB, sk + i * bytes); /* 20 */
    }
    for (unsigned i = 0; i < k; i++) {
        unsigned t = mlkem_new_t(i);
        mlkem_secret(set, t, k + i, &turn); /* 13, 17: e */
        for (unsigned j = 0; j < k; j++) {
            unsigned entry = mlkem_buffer(&turn, ENTRY);
            mlkem_entry(entry, i, j);
            op_pointwise_add(t, entry, mlkem_factor(j), t); /* 18: t = A * s + e */
        }
        if (i + 1 < k)
            op_store(t, PQC_CODING_PACKED, NO_ABSORB, pk + i * bytes); /* 19 */
    }
    kem_complete_keys(set, pk, sk, mlkem_new_t(0), MLKEM_STRIDE, PQC_CODING_PACKED, bytes);
    return op_end(PQC_ERR_HARDWARE, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

/* Whether A[0, 0] is sampled ahead of the encryption, into the buffer that follows those of y. Keccak has
 * time for that while a decapsulation decrypts, if y leaves a buffer over. */
PQC_INLINE bool mlkem_samples_ahead(const pqc_params *set, bool decapsulating)
{
    return OP_OVERLAPS && decapsulating && set->rank < 4;
}

/* Algorithm 14, with t in its slots, and m, r and rho in their registers. v comes first: it needs no
 * sampling, so the multiplier makes it while Keccak begins on the matrix. */
static void mlkem_encrypt(const pqc_params *set, kem_ciphertext ct)
{
    unsigned k = set->rank, turn = 0, sum = mlkem_sum(0);
    bool decapsulating = !ct.out;
    unsigned error = mlkem_t(0, decapsulating), mu = mlkem_t(1, decapsulating); /* Once t is spent. */

    for (unsigned j = 0; j < k; j++) {
        mlkem_secret(set, mlkem_factor(j), j, &turn); /* 10, 18: y */
        accumulate(sum, mlkem_t(j, decapsulating), mlkem_factor(j), j == 0);
    }
    op_intt(sum, sum);
    mlkem_noise(error, PQC_DIST_BINOMIAL2, 2 * k);  /* 17: e2 */
    op_seed_decode(mu, PQC_CODING_MESSAGE, SEED_M); /* 20 */
    op_add(error, error, mu);
    op_add(error, error, sum);  /* 21: v = t * y + e2 + mu */
    kem_emit_v(set, error, ct); /* 23 */

    for (unsigned i = 0; i < k; i++) {
        sum = mlkem_sum(i + 1);
        error = mlkem_t((i + 1) % 2, decapsulating);
        for (unsigned j = 0; j < k; j++) {
            unsigned entry = mlkem_buffer(&turn, error);
            if (i || j || !mlkem_samples_ahead(set, decapsulating))
                mlkem_entry(entry, j, i);
            accumulate(sum, entry, mlkem_factor(j), j == 0);
        }
        op_intt(sum, sum);
        mlkem_noise(error, PQC_DIST_BINOMIAL2, k + i); /* 14: e1 */
        op_add(error, error, sum);                     /* 19: u = transpose(A) * y + e1 */
        kem_emit_u(set, error, ct, i);                 /* 22 */
    }
}

/* Algorithm 17. The key is read once: it is hashed, decoded and given the modulus check of section 7.2 at
 * once. */
int ON_PATH(mlkem_encaps)(const pqc_params *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins)
{
    op_ring(set->ring);
    op_hash_begin(PQC_SHA3_256);
    for (unsigned i = 0; i < set->rank; i++)
        op_load(mlkem_t(i, false), PQC_CODING_PACKED, BAD_INPUT, ABSORB, pk + i * set->poly_bytes);
    op_seed_load(SEED_RHO, pk + set->info.pk_bytes - PQC_SEED_BYTES);
    op_absorb_seed(SEED_RHO);
    op_hash_end(0, 0);
    op_seed_load(SEED_M, coins);
    op_squeeze_seed(SEED_HASH);
    kem_derive(); /* 1 */
    op_seed_store(SEED_KEY, ss);
    mlkem_encrypt(set, (kem_ciphertext){.out = ct}); /* 2 */
    return op_end(PQC_ERR_KEY, ct, set->info.ct_bytes, ss, PQC_SS_BYTES);
}

/* Algorithms 15 and 18. The ciphertext is hashed for the rejection secret as it is loaded. */
int ON_PATH(mlkem_decaps)(const pqc_params *set, uint8_t *ss, const uint8_t *sk, const uint8_t *ct,
                          uint8_t *scratch)
{
    /* These borrow slots of the re-encryption. v has the one that y takes last, since it must be stored
     * first. */
    unsigned k = set->rank, w = mlkem_sum(0), v = mlkem_nth_buffer(OP_OVERLAPS ? k - 1 : 1),
             m = mlkem_nth_buffer(0);
    unsigned u3 = mlkem_nth_buffer(2);

    op_ring(set->ring);
    /* The CPU's memory is sized for Saber's larger slots, so there is room after ML-KEM's. */
    kem_ciphertext expected = kem_receive(set, &ct, KEM_SLOTS, scratch);
    op_hash_begin(PQC_SHAKE256);
    op_absorb(PQC_SEED_BYTES, sk + kem_z_at(set));
    for (unsigned i = 0; i < k; i++) {
        unsigned u = OP_COPIES ? mlkem_factor(i) : i == 3 ? u3 : kem_kept(i);
        unsigned s = OP_OVERLAPS && i % 2 == 0 ? m : mlkem_t(0, true);
        op_load(u, set->u, UNCHECKED, ABSORB, ct + i * set->u_bytes);
        op_ntt(mlkem_factor(i), u);
        op_load(s, PQC_CODING_PACKED, UNCHECKED, NO_ABSORB, sk + i * set->poly_bytes);
        accumulate(w, s, mlkem_factor(i), i == 0);
    }
    op_intt(w, w);
    op_load(v, set->v, UNCHECKED, ABSORB, ct + k * set->u_bytes);
    op_hash_end(0, 0);
    op_seed_load(SEED_HASH, sk + kem_hash_at(set));
    op_seed_load(SEED_RHO, sk + kem_hash_at(set) - PQC_SEED_BYTES);
    op_squeeze_seed(SEED_REJECT); /* 7: J(z ‖ c) */
    if (mlkem_samples_ahead(set, true))
        mlkem_entry(mlkem_nth_buffer(k), 0, 0);
    op_sub(m, v, w); /* 5: m = Compress(v - s * u) */
    op_seed_encode(m, PQC_CODING_MESSAGE, SEED_M);
    if (!OP_COPIES && k == 4) /* u[3] moves to its even slot, which is zero, now that the multiplier rests. */
        op_add(kem_kept(3), kem_kept(3), u3);

    kem_derive(); /* 6 */
    for (unsigned i = 0; i < k; i++)
        op_load(mlkem_t(i, true), PQC_CODING_PACKED, UNCHECKED, NO_ABSORB,
                sk + kem_pk_at(set) + i * set->poly_bytes);
    kem_expect(set, expected, v);
    mlkem_encrypt(set, expected);     /* 8 */
    op_select(SEED_KEY, SEED_REJECT); /* 9 to 11 */
    op_seed_store(SEED_KEY, ss);
    return op_end(PQC_ERR_HARDWARE, ss, PQC_SS_BYTES, NULL, 0);
}
