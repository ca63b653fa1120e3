/* What ML-KEM and Saber share: their use of slots and seed registers, and the Fujisaki-Okamoto steps. */
#ifndef PQC_KEM_TEMPLATE_H
#define PQC_KEM_TEMPLATE_H

#include "products_template.h"

/* Two vectors of up to four polynomials, and buffers for the entries of the matrix. */
enum { SECRET = 0, RESULT = 4, ENTRY = 8, KEM_SLOTS = ENTRY + 1 + OP_OVERLAPS };

_Static_assert(!(OP_SETS & PQC_KEM_SETS) || (int)OP_SLOTS >= KEM_SLOTS, "a KEM needs more slots");

enum { SEED_RHO, SEED_NOISE, SEED_M, SEED_KEY, SEED_REJECT, SEED_HASH };

/* The buffer to fill while the multiplier reads `entry`. */
PQC_INLINE unsigned next_entry(unsigned entry)
{
    return entry ^ OP_OVERLAPS;
}

/* seed = H(data) */
PQC_INLINE void kem_hash(unsigned seed, size_t length, const uint8_t *data)
{
    op_hash_begin(PQC_SHA3_256);
    op_absorb(length, data);
    op_hash_end(0, 0);
    op_squeeze_seed(seed);
}

/* (key, noise seed) = G(m ‖ H(pk)) */
PQC_INLINE void kem_derive(void)
{
    op_hash_begin(PQC_SHA3_512);
    op_absorb_seed(SEED_M);
    op_absorb_seed(SEED_HASH);
    op_hash_end(0, 0);
    op_squeeze_seed(SEED_KEY);
    op_squeeze_seed(SEED_NOISE);
}

/* A secret key is s ‖ pk ‖ H(pk) ‖ z. These are the offsets of its parts. */
PQC_INLINE size_t kem_pk_at(const pqc_params *set)
{
    return (size_t)set->rank * set->poly_bytes;
}

PQC_INLINE size_t kem_hash_at(const pqc_params *set)
{
    return set->info.sk_bytes - 2u * PQC_SEED_BYTES;
}

PQC_INLINE size_t kem_z_at(const pqc_params *set)
{
    return set->info.sk_bytes - 1u * PQC_SEED_BYTES;
}

/* Writes what follows s in sk, and pk from its last polynomial on. The public vector is in every
 * `stride`th slot from `first` on. */
PQC_INLINE void kem_complete_keys(const pqc_params *set, uint8_t *pk, uint8_t *sk, unsigned first,
                                  unsigned stride, unsigned coding, size_t bytes)
{
    uint8_t *out = sk + kem_pk_at(set);
    op_hash_begin(PQC_SHA3_256);
    for (unsigned i = 0; i < set->rank; i++, out += bytes)
        op_store(first + i * stride, coding, ABSORB, out);
    op_absorb_seed(SEED_RHO);
    op_hash_end(0, 0);
    op_seed_store(SEED_RHO, out);
    op_seed_store(SEED_REJECT, sk + kem_z_at(set));

    /* The end of pk is written while the hash finishes. */
    op_store(first + (set->rank - 1) * stride, coding, NO_ABSORB, pk + (set->rank - 1) * bytes);
    op_seed_store(SEED_RHO, pk + set->rank * bytes);
    op_squeeze(PQC_SEED_BYTES, sk + kem_hash_at(set));
}

/* ---- Comparing a ciphertext with its re-encryption ----
 *
 * The caller's ciphertext is read once. Were it read again for the comparison, whoever can write to it could
 * have a forged one decrypted and an honest one compared, and so learn the private key bit by bit.
 *
 * The CPU works from a copy. The coprocessor has no time for one, and compares only with memory. So it keeps
 * each u[i] in a slot, and writes it back to scratch memory in time for its comparison, which gives the bytes
 * that were loaded. The parts are compared in the order v, u[0], u[1] and so on, and take turns in the two
 * halves of the scratch memory, so that no comparison waits for a store. Nothing secret is written there.
 */

_Static_assert(!(OP_SETS & PQC_KEM_SETS) || OP_COPIES || OP_SLOTS >= 16, "a KEM needs more slots");

/* Where an encryption goes: written to `out`, or, if that is NULL, compared. */
typedef struct {
    uint8_t *out;
    union {
        const uint8_t *copy; /* With OP_COPIES. */
        uint8_t *scratch;    /* Without. */
    };
} kem_ciphertext;

/* Returns what an encryption is to be compared with, and points `ct` at the bytes to load. A copy takes the
 * slots from `spare` on. */
PQC_INLINE kem_ciphertext kem_receive(const pqc_params *set, const uint8_t **ct, unsigned spare,
                                      uint8_t *scratch)
{
    if (!OP_COPIES)
        return (kem_ciphertext){.scratch = scratch};
    *ct = op_copy(spare, set->info.ct_bytes, *ct);
    return (kem_ciphertext){.copy = *ct};
}

/* The slot in which the coprocessor keeps u[i]. The order suits ML-KEM, whose multiplier holds up the even
 * slots: u[0] is loaded and stored while that is idle, and only the largest set has a u[3]. */
PQC_INLINE unsigned kem_kept(unsigned i)
{
    static const uint8_t slots[] = {14, 13, 15, 12};
    return slots[i];
}

PQC_INLINE uint8_t *kem_scratch_of_u(kem_ciphertext ct, unsigned i)
{
    return ct.scratch + i % 2 * (PQC_KEM_SCRATCH_BYTES / 2);
}

PQC_INLINE uint8_t *kem_scratch_of_v(kem_ciphertext ct)
{
    return kem_scratch_of_u(ct, 1);
}

PQC_INLINE void kem_expect_u(const pqc_params *set, kem_ciphertext ct, unsigned i)
{
    if (i < set->rank)
        op_store(kem_kept(i), set->u, NO_ABSORB, kem_scratch_of_u(ct, i));
}

/* Comes before the re-encryption, while slot `v` still holds what was loaded. */
PQC_INLINE void kem_expect(const pqc_params *set, kem_ciphertext ct, unsigned v)
{
    if (OP_COPIES)
        return;
    op_store(v, set->v, NO_ABSORB, kem_scratch_of_v(ct));
    kem_expect_u(set, ct, 0);
}

PQC_INLINE void kem_emit_v(const pqc_params *set, unsigned a, kem_ciphertext ct)
{
    size_t offset = (size_t)set->rank * set->u_bytes;
    if (ct.out) {
        op_store(a, set->v, NO_ABSORB, ct.out + offset);
    } else if (OP_COPIES) {
        op_compare(a, set->v, ct.copy + offset);
    } else {
        op_compare(a, set->v, kem_scratch_of_v(ct));
        kem_expect_u(set, ct, 1);
    }
}

PQC_INLINE void kem_emit_u(const pqc_params *set, unsigned a, kem_ciphertext ct, unsigned i)
{
    size_t offset = (size_t)i * set->u_bytes;
    if (ct.out) {
        op_store(a, set->u, NO_ABSORB, ct.out + offset);
    } else if (OP_COPIES) {
        op_compare(a, set->u, ct.copy + offset);
    } else {
        op_compare(a, set->u, kem_scratch_of_u(ct, i));
        kem_expect_u(set, ct, i + 2);
    }
}

#endif
