/* Saber, round 3. docs/schemes.md defines it, and model/schemes/saber.py is the reference.
 *
 * Values modulo p = 2^10 are held as the top bits of residues modulo q = 2^13, and the codings add the
 * scheme's rounding constants. The matrix is one stream of SHAKE128, which is never stored.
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

int ON_PATH(saber_keygen)(const pqc_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    unsigned l = set->rank, entry = ENTRY;

    op_ring(set->ring);
    op_seed_load(SEED_M, seed);
    op_hash_seed(PQC_SHAKE128, SEED_M, 0, 0); /* seedA = SHAKE128(x) */
    op_seed_load(SEED_NOISE, seed + PQC_SEED_BYTES);
    op_squeeze_seed(SEED_RHO);
    op_publish(SEED_RHO);
    op_seed_load(SEED_REJECT, seed + 2 * PQC_SEED_BYTES);
    saber_secret(set, sk);

    op_hash_seed(PQC_SHAKE128, SEED_RHO, 0, 0); /* b = round(transpose(A) * s) */
    for (unsigned i = 0; i < l; i++) {
        for (unsigned j = 0; j < l; j++, entry = next_entry(entry)) {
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
    kem_complete_keys(set, pk, sk, RESULT, 1, set->u, set->u_bytes);
    return op_end(PQC_ERR_HARDWARE, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

/* Enc(pk, m, r), with m, r and seedA in their registers. It loads b from `pk`, or if that is NULL finds it
 * prepared in RESULT. v comes first, so that those loads wait behind no store. */
static void saber_encrypt(const pqc_params *set, kem_ciphertext ct, const uint8_t *pk)
{
    /* Where units do not overlap, these take slots that are not yet or no longer in use. */
    enum { V = OP_OVERLAPS ? KEM_SLOTS : ENTRY, MESSAGE = OP_OVERLAPS ? KEM_SLOTS + 1 : RESULT };
    unsigned l = set->rank, entry = ENTRY, sum = RESULT;

    saber_secret(set, NULL);
    for (unsigned j = 0; j < l; j++) {
        unsigned b = pk && !OP_OVERLAPS ? RESULT : RESULT + j;
        if (pk) {
            op_load(b, set->u, UNCHECKED, NO_ABSORB, pk + j * set->u_bytes);
            prepare(b);
        }
        accumulate(V, b, SECRET + j, j == 0);
    }
    finish(V);
    op_seed_decode(MESSAGE, PQC_CODING_MESSAGE, SEED_M);
    op_add(V, V, MESSAGE); /* v = b * s' + 512 m */
    kem_emit_v(set, V, ct);

    op_hash_seed(PQC_SHAKE128, SEED_RHO, 0, 0); /* b' = round(A * s') */
    for (unsigned i = 0; i < l; i++) {
        sum ^= OP_OVERLAPS;
        for (unsigned j = 0; j < l; j++, entry = next_entry(entry)) {
            op_sample(entry, PQC_DIST_UNIFORM);
            prepare(entry);
            accumulate(sum, entry, SECRET + j, j == 0);
        }
        finish(sum);
        kem_emit_u(set, sum, ct, i);
    }
}

/* The key is hashed as it is loaded. */
int ON_PATH(saber_encaps)(const pqc_params *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins)
{
    op_ring(set->ring);
    op_hash_begin(PQC_SHA3_256);
    for (unsigned j = 0; j < set->rank; j++) {
        op_load(RESULT + j, set->u, UNCHECKED, ABSORB, pk + j * set->u_bytes);
        prepare(RESULT + j);
    }
    op_seed_load(SEED_RHO, pk + set->info.pk_bytes - PQC_SEED_BYTES);
    op_absorb_seed(SEED_RHO);
    op_hash_end(0, 0);
    op_squeeze_seed(SEED_HASH);
    kem_hash(SEED_M, PQC_COINS_BYTES, coins);
    kem_derive();
    saber_encrypt(set, (kem_ciphertext){.out = ct}, NULL);
    kem_hash(SEED_HASH, set->info.ct_bytes, ct);
    saber_shared_secret(ss, SEED_HASH);
    return op_end(PQC_ERR_HARDWARE, ct, set->info.ct_bytes, ss, PQC_SS_BYTES);
}

/* The ciphertext is hashed as it is loaded. */
int ON_PATH(saber_decaps)(const pqc_params *set, uint8_t *ss, const uint8_t *sk, const uint8_t *ct,
                          uint8_t *scratch)
{
    enum { V = RESULT, W = RESULT + 1, COPY = RESULT + 2, SEED_CT_HASH = SEED_HASH + 1 };
    _Static_assert(OP_COPIES || !OP_TRANSFORMS || !(OP_SETS & PQC_SABER_SETS), "u must stay as it is loaded");
    unsigned l = set->rank;

    op_ring(set->ring);
    kem_ciphertext expected = kem_receive(set, &ct, COPY, scratch);
    op_hash_begin(PQC_SHA3_256);
    for (unsigned i = 0; i < l; i++) {
        unsigned u = OP_COPIES ? ENTRY : kem_kept(i);
        op_load(SECRET + i, set->secret, BAD_INPUT, NO_ABSORB, sk + i * set->poly_bytes);
        prepare(SECRET + i);
        op_load(u, set->u, UNCHECKED, ABSORB, ct + i * set->u_bytes);
        prepare(u);
        accumulate(W, u, SECRET + i, i == 0);
    }
    finish(W);
    op_load(V, set->v, UNCHECKED, ABSORB, ct + l * set->u_bytes);
    op_hash_end(0, 0);
    op_squeeze_seed(SEED_CT_HASH);
    op_seed_load(SEED_RHO, sk + kem_hash_at(set) - PQC_SEED_BYTES);
    op_seed_load(SEED_HASH, sk + kem_hash_at(set));
    op_seed_load(SEED_REJECT, sk + kem_z_at(set));
    kem_expect(set, expected, V);
    op_sub(W, W, V); /* m = Dec(s, ct) */
    op_seed_encode(W, PQC_CODING_MESSAGE, SEED_M);

    kem_derive();
    saber_encrypt(set, expected, sk + kem_pk_at(set));
    op_select(SEED_KEY, SEED_REJECT);
    saber_shared_secret(ss, SEED_CT_HASH);
    return op_end(PQC_ERR_KEY, ss, PQC_SS_BYTES, NULL, 0);
}
