/* R-LWE encryption. The comments on the right are the steps of docs/schemes.md.
 *
 * This is compiled once for each path, so ON_PATH(f) is pqc_hw_f or pqc_cpu_f. base/ops.h declares the op_
 * functions. They work on slots, which hold a polynomial each, and on seed registers of 32 bytes. op_sample
 * is that page's "Sampling". op_end waits, wipes, and zeroes the outputs on an error.
 *
 * An enum in each function names its slots, and another its seed registers. Operations are queued and
 * overlap, so a step starts as early as it can: a factor is prepared while the next polynomial is sampled.
 */
#include "products_template.h"

/* d = Uniform(rho) */
PQC_INLINE void rlwe_uniform(unsigned d, unsigned rho)
{
    op_hash_seed(PQC_SHAKE128, rho, 0, 0); /* SHAKE128(rho), with no suffix */
    op_sample(d, PQC_DIST_UNIFORM16);
}

/* d = Gaussian(seed, nonce) */
PQC_INLINE void rlwe_gaussian(const pqc_params *set, unsigned d, unsigned seed, unsigned nonce)
{
    op_hash_seed(PQC_SHAKE256, seed, 1, nonce); /* SHAKE256(seed ‖ nonce), with a suffix of 1 byte */
    op_sample(d, set->noise);                   /* `noise` is the set's distribution, not the seed. */
}

int ON_PATH(rlwe_keygen)(const pqc_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    enum { R2, A, R1, PRODUCT };
    enum { SEED, RHO, NOISE };

    op_ring(set->ring);
    op_random(SEED, 1, seed);
    op_hash_seed(PQC_SHA3_512, SEED, 1, set->tag); /* rho ‖ noise = SHA3-512(seed ‖ id), where id is `tag` */
    op_squeeze_seed(RHO);
    op_squeeze_seed(NOISE);
    op_publish(RHO); /* It is public, so the time of Uniform may depend on it. */

    rlwe_uniform(A, RHO); /* a = Uniform(rho) */
    prepare(A);
    rlwe_gaussian(set, R2, NOISE, 1);               /* r2 = Gaussian(noise, 1) */
    op_seed_store(RHO, pk + set->poly_bytes);       /* pk = ... ‖ rho */
    op_store(R2, PQC_CODING_PACKED, NO_ABSORB, sk); /* sk = pack_w(r2) */

    /* The product runs beside the store of r2 and the sampling of r1. */
    if (OP_TRANSFORMS) {
        enum { R2_TRANSFORM = OP_OVERLAPS ? PRODUCT : R2 };
        op_ntt(R2_TRANSFORM, R2);
        op_pointwise(PRODUCT, A, R2_TRANSFORM);
        op_intt(PRODUCT, PRODUCT); /* a * r2 */
    } else {
        op_mul(PRODUCT, A, R2); /* a * r2 */
    }
    rlwe_gaussian(set, R1, NOISE, 0);               /* r1 = Gaussian(noise, 0) */
    op_sub(R1, R1, PRODUCT);                        /* p = r1 - a * r2 */
    op_store(R1, PQC_CODING_PACKED, NO_ABSORB, pk); /* pk = pack_w(p) ‖ ... */
    /* No input can be invalid. */
    return op_end(PQC_ERR_HARDWARE, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

/* Encryption has a routine for each kind of multiplier. Each starts with p, a and e1 in these slots, and
 * makes c2 before c1, because that frees the slot of p. */
enum { RLWE_P, RLWE_A, RLWE_E1, RLWE_FREE };
enum { RLWE_RHO, RLWE_COINS };

/* With the NTT. Both products use the transform of e1, whose slot then takes c1. */
PQC_INLINE void rlwe_encrypt_by_transforms(const pqc_params *set, uint8_t *ct, const uint8_t *msg)
{
    enum { P = RLWE_P, A = RLWE_A, E1 = RLWE_E1, C2 = RLWE_FREE };
    enum { M = P, C1 = E1 }; /* Once those are spent. */

    op_ntt(P, P);
    op_ntt(A, A);
    op_ntt(E1, E1);
    rlwe_gaussian(set, C2, RLWE_COINS, 4); /* e3 = Gaussian(coins, 4) */
    op_pointwise(P, P, E1);
    op_pointwise(A, A, E1);

    op_intt(P, P);
    op_add(C2, C2, P);                                                /* p * e1 + e3 */
    op_load(M, PQC_CODING_MESSAGE, UNCHECKED, NO_ABSORB, msg);        /* m = (q - 1)/2 times the bits */
    op_add(C2, C2, M);                                                /* c2 = p * e1 + e3 + m */
    op_store(C2, PQC_CODING_PACKED, NO_ABSORB, ct + set->poly_bytes); /* ct = ... ‖ pack_w(c2) */

    rlwe_gaussian(set, C1, RLWE_COINS, 3); /* e2 = Gaussian(coins, 3) */
    op_intt(A, A);
    op_add(C1, C1, A);                              /* c1 = a * e1 + e2 */
    op_store(C1, PQC_CODING_PACKED, NO_ABSORB, ct); /* ct = pack_w(c1) ‖ ... */
}

/* The same, for a coprocessor with 8 slots or more. A transform keeps its slot's bank busy. So the transforms
 * are in odd slots, and the sampler fills the even ones without waiting. */
PQC_INLINE void rlwe_encrypt_beside_transforms(const pqc_params *set, uint8_t *ct, const uint8_t *msg)
{
    enum { A = RLWE_A, P = 3, E1 = 5, C2 = 4, C1 = 6 };
    enum { M = RLWE_P }; /* Once that is spent. */

    op_ntt(A, A);
    op_ntt(P, RLWE_P);
    op_ntt(E1, RLWE_E1);
    rlwe_gaussian(set, C2, RLWE_COINS, 4);                     /* e3 = Gaussian(coins, 4) */
    rlwe_gaussian(set, C1, RLWE_COINS, 3);                     /* e2 = Gaussian(coins, 3) */
    op_load(M, PQC_CODING_MESSAGE, UNCHECKED, NO_ABSORB, msg); /* m = (q - 1)/2 times the bits */
    op_add(C2, C2, M);

    op_pointwise(P, P, E1);
    op_intt(P, P);
    op_add(C2, C2, P);                                                /* c2 = p * e1 + e3 + m */
    op_store(C2, PQC_CODING_PACKED, NO_ABSORB, ct + set->poly_bytes); /* ct = ... ‖ pack_w(c2) */

    op_pointwise(A, A, E1);
    op_intt(A, A);
    op_add(C1, C1, A);                              /* c1 = a * e1 + e2 */
    op_store(C1, PQC_CODING_PACKED, NO_ABSORB, ct); /* ct = pack_w(c1) ‖ ... */
}

/* With a multiplier that takes plain coefficients. */
PQC_INLINE void rlwe_encrypt_by_products(const pqc_params *set, uint8_t *ct, const uint8_t *msg)
{
    enum { P = RLWE_P, A = RLWE_A, E1 = RLWE_E1, C2 = RLWE_FREE };
    enum { M = P, C1 = P, E2 = C2 }; /* In turn, once p and c2 are spent. */

    rlwe_gaussian(set, C2, RLWE_COINS, 4);                            /* e3 = Gaussian(coins, 4) */
    op_mul_add(C2, P, E1, C2);                                        /* p * e1 + e3 */
    op_load(M, PQC_CODING_MESSAGE, UNCHECKED, NO_ABSORB, msg);        /* m = (q - 1)/2 times the bits */
    op_add(C2, C2, M);                                                /* c2 = p * e1 + e3 + m */
    op_store(C2, PQC_CODING_PACKED, NO_ABSORB, ct + set->poly_bytes); /* ct = ... ‖ pack_w(c2) */

    op_mul(C1, A, E1);                              /* a * e1 */
    rlwe_gaussian(set, E2, RLWE_COINS, 3);          /* e2 = Gaussian(coins, 3) */
    op_add(C1, C1, E2);                             /* c1 = a * e1 + e2 */
    op_store(C1, PQC_CODING_PACKED, NO_ABSORB, ct); /* ct = pack_w(c1) ‖ ... */
}

/* With a multiplier that makes both products at once, for which it needs a fifth slot. */
PQC_INLINE void rlwe_encrypt_by_twin_products(const pqc_params *set, uint8_t *ct, const uint8_t *msg)
{
    enum { P = RLWE_P, A = RLWE_A, E1 = RLWE_E1, C2 = RLWE_FREE, C1 };
    enum { M = P }; /* Once p is spent. */

    rlwe_gaussian(set, C2, RLWE_COINS, 4);                            /* e3 = Gaussian(coins, 4) */
    rlwe_gaussian(set, C1, RLWE_COINS, 3);                            /* e2 = Gaussian(coins, 3) */
    op_mul_add2(C2, P, E1, C2, C1, A, C1);                            /* C2 += p * e1, and C1 += a * e1 */
    op_load(M, PQC_CODING_MESSAGE, UNCHECKED, NO_ABSORB, msg);        /* m = (q - 1)/2 times the bits */
    op_add(C2, C2, M);                                                /* c2 = p * e1 + e3 + m */
    op_store(C2, PQC_CODING_PACKED, NO_ABSORB, ct + set->poly_bytes); /* ct = ... ‖ pack_w(c2) */
    op_store(C1, PQC_CODING_PACKED, NO_ABSORB, ct);                   /* ct = pack_w(c1) ‖ ... */
}

int ON_PATH(rlwe_encrypt)(const pqc_params *set, uint8_t *ct, const uint8_t *pk, const uint8_t *msg,
                          const uint8_t *coins)
{
    op_ring(set->ring);
    /* Two sponges take hashes in turn, so a draw between a and e1 would leave those two to share one. */
    if (OP_SPONGES > 1)
        op_random(RLWE_COINS, 1, coins);
    op_seed_load(RLWE_RHO, pk + set->poly_bytes); /* pk = ... ‖ rho */
    rlwe_uniform(RLWE_A, RLWE_RHO);               /* a = Uniform(rho) */
    if (OP_SPONGES == 1)
        op_random(RLWE_COINS, 1, coins);
    op_load(RLWE_P, PQC_CODING_PACKED, BAD_INPUT, NO_ABSORB, pk); /* pk = pack_w(p) ‖ ... */
    rlwe_gaussian(set, RLWE_E1, RLWE_COINS, 2);                   /* e1 = Gaussian(coins, 2) */

    if (OP_TRANSFORMS && OP_OVERLAPS && OP_SLOTS >= 8)
        rlwe_encrypt_beside_transforms(set, ct, msg);
    else if (OP_TRANSFORMS)
        rlwe_encrypt_by_transforms(set, ct, msg);
    else if (OP_TWIN_PRODUCTS && OP_SLOTS >= 5)
        rlwe_encrypt_by_twin_products(set, ct, msg);
    else
        rlwe_encrypt_by_products(set, ct, msg);
    /* BAD_INPUT, a coefficient of p that is q or more, gives PQC_ERR_KEY. */
    return op_end(PQC_ERR_KEY, ct, set->info.ct_bytes, NULL, 0);
}

int ON_PATH(rlwe_decrypt)(const pqc_params *set, uint8_t *msg, const uint8_t *sk, const uint8_t *ct)
{
    enum { R2, C1, C2, D };
    const uint8_t *c1 = ct, *c2 = ct + set->poly_bytes; /* ct = pack_w(c1) ‖ pack_w(c2) */

    op_ring(set->ring);
    op_load(R2, PQC_CODING_SMALL31, BAD_INPUT, NO_ABSORB, sk); /* sk = pack_w(r2), within ±31 */
    prepare(R2);
    op_load(C1, PQC_CODING_PACKED, BAD_CIPHERTEXT, NO_ABSORB, c1);
    prepare(C1);
    accumulate(D, C1, R2, /* first */ true); /* c1 * r2 */
    op_load(C2, PQC_CODING_PACKED, BAD_CIPHERTEXT, NO_ABSORB, c2);
    finish(D);
    op_add(D, D, C2);                                /* d = c1 * r2 + c2 */
    op_store(D, PQC_CODING_MESSAGE, NO_ABSORB, msg); /* Bit i is 1 if q < 4 d[i] < 3q. */
    /* BAD_INPUT gives PQC_ERR_KEY, and wins over BAD_CIPHERTEXT, which gives PQC_ERR_CIPHERTEXT. */
    return op_end(PQC_ERR_KEY, msg, set->info.msg_bytes, NULL, 0);
}
