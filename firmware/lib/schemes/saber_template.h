/* Saber, round 3. docs/schemes.md defines it, and model/schemes/saber.py is the reference.
 *
 * Values modulo p = 2^10 are held as the top bits of residues modulo q = 2^13, and the codings add the
 * scheme's rounding constants. The matrix is one stream of SHAKE128, which is never stored.
 * kem_slots_coprocessor.h and kem_slots_cpu.h show what each slot holds, and when.
 */
#include "kem_template.h"

/* s = Secret(noise seed), which is also written to `out` unless that is NULL. */
PQC_INLINE void saber_secret(const pqc_params *set, uint8_t *out)
{
    op_hash_seed(PQC_SHAKE128, SEED_NOISE, 0, 0);
    for (unsigned i = 0; i < set->rank; i++) {
        op_sample(SECRET + i, set->noise);
        if (out)
            op_store(SECRET + i, set->secret, NO_ABSORB, out + i * set->poly_bytes);
        prepare(SECRET + i);
    }
}

/* ss = H(key ‖ H(ct)), with H(ct) in the given register. */
PQC_INLINE void saber_shared_secret(uint8_t *ss, unsigned ct_hash)
{
    op_hash_begin(PQC_SHA3_256);
    op_absorb_seed(SEED_KEY);
    op_absorb_seed(ct_hash);
    op_hash_end(0, 0);
    op_squeeze(PQC_SS_BYTES, ss);
}

/* ---- Key generation ---- */

/* seedA = SHAKE128(x), where the seed is x ‖ noise seed ‖ z. */
PQC_INLINE void saber_expand_seed(const uint8_t *seed)
{
    op_hash_random(PQC_SHAKE128, SEED_M, 3, seed, 0, 0);
    op_squeeze_seed(SEED_RHO);
    op_publish(SEED_RHO);
}

/* b = round(transpose(A) * s) in RESULT. All but its last polynomial is written to pk. */
PQC_INLINE void saber_make_b(const pqc_params *set, unsigned l, uint8_t *pk)
{
    unsigned entry = ENTRY;
    op_hash_seed(PQC_SHAKE128, SEED_RHO, 0, 0);
    for (unsigned i = 0; i < l; i++) {
        for (unsigned j = 0; j < l; j++, entry = OTHER_BUFFER(entry)) {
            op_sample(entry, PQC_DIST_UNIFORM);
            prepare(entry);
            accumulate(RESULT + j, entry, SECRET + i, i == 0);
            if (i + 1 == l) {
                finish(RESULT + j);
                if (j + 1 < l)
                    op_store(RESULT + j, set->u, NO_ABSORB, pk + j * set->u_bytes);
            }
        }
    }
}

int ON_PATH(saber_keygen)(const pqc_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    unsigned l = set->rank;

    op_ring(set->ring);
    saber_expand_seed(seed);
    saber_secret(set, sk);
    saber_make_b(set, l, pk);
    kem_complete_keys(set, pk, sk, 0, RESULT, 1, set->u, set->u_bytes);
    return op_end(PQC_ERR_HARDWARE, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

/* ---- Encryption ---- */

/* v = b * s' + 512 m. It loads b from `pk`, or if that is NULL finds it prepared in RESULT. */
PQC_INLINE void saber_make_v(const pqc_params *set, unsigned l, kem_ciphertext ct, const uint8_t *pk)
{
    for (unsigned j = 0; j < l; j++) {
        unsigned b = pk ? SABER_RELOADED_B(j) : RESULT + j;
        if (pk) {
            op_load(b, set->u, UNCHECKED, NO_ABSORB, pk + j * set->u_bytes);
            prepare(b);
        }
        accumulate(SABER_V, b, SECRET + j, j == 0);
    }
    finish(SABER_V);
    op_seed_decode(SABER_MESSAGE, PQC_CODING_MESSAGE, SEED_M);
    op_add(SABER_V, SABER_V, SABER_MESSAGE);
    kem_emit_v(set, SABER_V, ct);
}

/* u = b' = round(A * s') */
PQC_INLINE void saber_make_u(const pqc_params *set, unsigned l, kem_ciphertext ct)
{
    unsigned entry = ENTRY, sum = RESULT;
    op_hash_seed(PQC_SHAKE128, SEED_RHO, 0, 0);
    for (unsigned i = 0; i < l; i++) {
        sum = OTHER_BUFFER(sum);
        for (unsigned j = 0; j < l; j++, entry = OTHER_BUFFER(entry)) {
            op_sample(entry, PQC_DIST_UNIFORM);
            prepare(entry);
            accumulate(sum, entry, SECRET + j, j == 0);
        }
        finish(sum);
        kem_emit_u(set, sum, ct, i);
    }
}

/* Enc(pk, m, r), with m, r and seedA in their registers. v comes first, so that its loads wait behind no
 * store. */
static void saber_encrypt(const pqc_params *set, kem_ciphertext ct, const uint8_t *pk)
{
    unsigned l = set->rank;
    saber_secret(set, NULL);
    saber_make_v(set, l, ct, pk);
    saber_make_u(set, l, ct);
}

/* ---- Encapsulation ---- */

/* The key is read once, so it is hashed as it is loaded. */
PQC_INLINE void saber_load_and_hash_pk(const pqc_params *set, const uint8_t *pk)
{
    op_hash_begin(PQC_SHA3_256);
    for (unsigned j = 0; j < set->rank; j++) {
        op_load(RESULT + j, set->u, UNCHECKED, ABSORB, pk + j * set->u_bytes);
        prepare(RESULT + j);
    }
    op_seed_load(SEED_RHO, pk + set->info.pk_bytes - PQC_SEED_BYTES);
    op_absorb_seed(SEED_RHO);
    op_hash_end(0, 0);
    op_squeeze_seed(SEED_HASH);
}

int ON_PATH(saber_encaps)(const pqc_params *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins)
{
    op_ring(set->ring);
    saber_load_and_hash_pk(set, pk);
    op_hash_random(PQC_SHA3_256, SEED_M, 1, coins, 0, 0); /* m = H(coins) */
    op_squeeze_seed(SEED_M);
    kem_derive();
    saber_encrypt(set, (kem_ciphertext){.out = ct}, NULL);
    kem_hash(SEED_HASH, set->info.ct_bytes, ct);
    saber_shared_secret(ss, SEED_HASH);
    return op_end(PQC_ERR_HARDWARE, ct, set->info.ct_bytes, ss, PQC_SS_BYTES);
}

/* ---- Decapsulation ---- */

enum { SABER_LOADED_V = RESULT, SABER_W = RESULT + 1, SABER_COPY = RESULT + 2 };
enum { SEED_CT_HASH = SEED_HASH + 1 };

/* Loads the ciphertext, and makes w = s * u. It is read once, so it is hashed meanwhile. */
PQC_INLINE void saber_load_and_hash_ct(const pqc_params *set, unsigned l, const uint8_t *sk,
                                       const uint8_t *ct)
{
    op_hash_begin(PQC_SHA3_256);
    for (unsigned i = 0; i < l; i++) {
        unsigned u = SABER_U(i);
        op_load(SECRET + i, set->secret, BAD_INPUT, NO_ABSORB, sk + i * set->poly_bytes);
        prepare(SECRET + i);
        op_load(u, set->u, UNCHECKED, ABSORB, ct + i * set->u_bytes);
        prepare(u);
        accumulate(SABER_W, u, SECRET + i, i == 0);
    }
    finish(SABER_W);
    op_load(SABER_LOADED_V, set->v, UNCHECKED, ABSORB, ct + l * set->u_bytes);
    op_hash_end(0, 0);
    op_squeeze_seed(SEED_CT_HASH);
}

/* seedA, H(pk) and z, which end a private key. */
PQC_INLINE void saber_load_seeds(const pqc_params *set, const uint8_t *sk)
{
    op_seed_load(SEED_RHO, sk + kem_hash_at(set) - PQC_SEED_BYTES);
    op_seed_load(SEED_HASH, sk + kem_hash_at(set));
    op_seed_load(SEED_REJECT, sk + kem_z_at(set));
}

int ON_PATH(saber_decaps)(const pqc_params *set, uint8_t *ss, const uint8_t *sk, const uint8_t *ct,
                          uint8_t *scratch)
{
    unsigned l = set->rank;

    op_ring(set->ring);
    kem_expected expected = kem_receive(set, &ct, SABER_COPY, scratch);
    saber_load_and_hash_ct(set, l, sk, ct);
    saber_load_seeds(set, sk);
    kem_expect(set, expected, SABER_LOADED_V);
    op_sub(SABER_W, SABER_W, SABER_LOADED_V); /* m = Dec(s, ct) */
    op_seed_encode(SABER_W, PQC_CODING_MESSAGE, SEED_M);
    kem_derive();
    saber_encrypt(set, (kem_ciphertext){.expected = expected}, sk + kem_pk_at(set));
    op_select(SEED_KEY, SEED_REJECT);
    saber_shared_secret(ss, SEED_CT_HASH);
    return op_end(PQC_ERR_KEY, ss, PQC_SS_BYTES, NULL, 0);
}
