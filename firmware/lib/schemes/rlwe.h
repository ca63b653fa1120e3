/* R-LWE encryption, in four slots. docs/schemes.md defines it, and model/schemes/rlwe.py is the reference.
 *
 * Hashing for the noise takes longest, so the steps are ordered to keep the sponge busy.
 */
#include "products.h"

PQC_INLINE void rlwe_uniform(unsigned d, unsigned rho)
{
    op_hash_seed(PQC_SHAKE128, rho, 0, 0);
    op_sample(d, PQC_DIST_UNIFORM16);
}

PQC_INLINE void rlwe_noise(unsigned d, unsigned distribution, unsigned seed, unsigned nonce)
{
    op_hash_seed(PQC_SHAKE256, seed, 1, nonce);
    op_sample(d, distribution);
}

int NAME(rlwe_keygen)(const pqc_params *p, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    enum { A, R2, R1, PRODUCT };
    enum { SEED, RHO, NOISE };

    op_ring(p->ring);
    op_seed_load(SEED, seed);
    op_hash_seed(PQC_SHA3_512, SEED, 1, p->id); /* rho ‖ noise = SHA3-512(seed ‖ id) */
    op_squeeze_seed(RHO);
    op_squeeze_seed(NOISE);
    op_publish(RHO);

    rlwe_uniform(A, RHO);
    prepare(A);
    op_seed_store(RHO, pk + p->poly_bytes);
    rlwe_noise(R2, p->noise, NOISE, 1);
    op_store(R2, PQC_CODING_PACKED, PLAIN, sk);
    prepare(R2);
    rlwe_noise(R1, p->noise, NOISE, 0);

    accumulate(PRODUCT, A, R2, true); /* p = r1 - a * r2 */
    finish(PRODUCT);
    op_sub(R1, R1, PRODUCT);
    op_store(R1, PQC_CODING_PACKED, PLAIN, pk);
    return op_end(PQC_ERR_HARDWARE, pk, p->info.pk_bytes, sk, p->info.sk_bytes);
}

int NAME(rlwe_encrypt)(const pqc_params *p, uint8_t *ct, const uint8_t *pk, const uint8_t *msg,
                       const uint8_t *coins)
{
    enum { TWIN = TWIN_PRODUCTS && SLOTS > 4 };
    enum { P, A, E1, C2, M = P, C1 = TWIN ? 4 : TRANSFORMS ? E1 : P };
    enum { RHO, COINS };

    op_ring(p->ring);
    op_seed_load(RHO, pk + p->poly_bytes);
    rlwe_uniform(A, RHO);
    op_seed_load(COINS, coins);
    op_load(P, PQC_CODING_PACKED, BAD_INPUT, PLAIN, pk);
    rlwe_noise(E1, p->noise, COINS, 2);
    prepare(P);
    prepare(A);
    prepare(E1);
    rlwe_noise(C2, p->noise, COINS, 4);
    product_start(P, E1);
    product_start(A, E1);
    product_continue(P);

#if TWIN_PRODUCTS
    if (TWIN) {
        rlwe_noise(C1, p->noise, COINS, 3);
        op_mul_add2(C2, P, E1, C2, C1, A, C1);
    }
#endif
    if (!TWIN)
        product_add_to(C2, P, E1); /* c2 = e3 + p * e1 + m */
    op_load(M, PQC_CODING_MESSAGE, UNCHECKED, PLAIN, msg);
    op_add(C2, C2, M);
    op_store(C2, PQC_CODING_PACKED, PLAIN, ct + p->poly_bytes);

    if (!TWIN) {
        rlwe_noise(C1, p->noise, COINS, 3); /* c1 = e2 + a * e1 */
        product_continue(A);
        product_add_to(C1, A, E1);
    }
    op_store(C1, PQC_CODING_PACKED, PLAIN, ct);
    return op_end(PQC_ERR_KEY, ct, p->info.ct_bytes, NULL, 0);
}

int NAME(rlwe_decrypt)(const pqc_params *p, uint8_t *msg, const uint8_t *sk, const uint8_t *ct)
{
    enum { R2, C1, C2 };

    op_ring(p->ring);
    op_load(R2, PQC_CODING_SMALL31, BAD_INPUT, PLAIN, sk);
    prepare(R2);
    op_load(C1, PQC_CODING_PACKED, BAD_CIPHERTEXT, PLAIN, ct);
    prepare(C1);
    op_load(C2, PQC_CODING_PACKED, BAD_CIPHERTEXT, PLAIN, ct + p->poly_bytes);

    product_start(C1, R2); /* d = c2 + c1 * r2 */
    product_continue(C1);
    product_add_to(C2, C1, R2);
    op_store(C2, PQC_CODING_MESSAGE, PLAIN, msg);
    return op_end(PQC_ERR_KEY, msg, p->info.msg_bytes, NULL, 0);
}
