/* ML-DSA, over base/ops.h and base/sign_ops.h. Algorithm and line numbers are those of FIPS 204.
 *
 * A private key does not fit the slots, so each attempt loads s1, t0 and perhaps s2 anew, once. A signature
 * depends only on what its accepted attempt read. Every other input is read once in a call.
 */
#include "mldsa_matrix.h"

/* A private key is rho ‖ K ‖ tr ‖ s1 ‖ s2 ‖ t0, a public key rho ‖ t1, and a signature c~ ‖ z ‖ h. */
enum { KEY_AT = PQC_SEED_BYTES, TR_AT = 2 * PQC_SEED_BYTES, SECRETS_AT = TR_AT + LONG_SEED };

/* Where polynomial `index` of s1 ‖ s2 is. */
PQC_INLINE size_t secret_at(const pqc_sign_params *set, unsigned index)
{
    return SECRETS_AT + index * set->secret_bytes;
}

PQC_INLINE size_t t0_at(const pqc_sign_params *set, unsigned i)
{
    return secret_at(set, set->columns + set->rows) + i * set->t0_bytes;
}

PQC_INLINE size_t t1_at(const pqc_sign_params *set, unsigned i)
{
    return PQC_SEED_BYTES + i * set->t1_bytes;
}

PQC_INLINE size_t z_at(const pqc_sign_params *set, unsigned j)
{
    return set->commitment_bytes + j * set->z_bytes;
}

/* ---- Key generation ---- */

/* Draws polynomial `index` of s1 ‖ s2, as algorithm 33 does, and stores it. */
PQC_INLINE void mldsa_secret(const pqc_sign_params *set, unsigned d, unsigned index, uint8_t *sk)
{
    op_hash_seeds(PQC_SHAKE256, SEED_SECRET, LONG_SEED, 2, index);
    op_sample(d, set->noise);
    op_store(d, set->secret, NO_ABSORB, sk + secret_at(set, index));
}

/* Algorithm 6. */
PQC_INLINE int mldsa_make_keys(const pqc_sign_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    unsigned k = set->rows, l = set->columns;

    op_seed_load(SEED_KEY, seed);
    op_hash_seed(PQC_SHAKE256, SEED_KEY, 2, k | l << 8); /* 1: (rho, rho', K) = H(xi ‖ k ‖ l) */
    op_squeeze_seed(SEED_RHO);
    op_squeeze_seeds(SEED_SECRET, LONG_SEED);
    op_squeeze_seed(SEED_KEY);
    op_publish(SEED_RHO);

    for (unsigned j = 0; j < l; j++) {
        mldsa_secret(set, vector_slot(j), j, sk); /* 4: s1 */
        TRY(mldsa_column(set, j));
    }
    op_seed_store(SEED_RHO, pk);
    op_seed_store(SEED_RHO, sk);
    op_seed_store(SEED_KEY, sk + KEY_AT);
    for (unsigned i = 0; i < k; i++) {
        TRY(mldsa_row(set, i));
        op_intt(PRODUCT + i, PRODUCT + i);
        mldsa_secret(set, spare(i), l + i, sk);                        /* 4: s2 */
        op_add(PRODUCT + i, PRODUCT + i, spare(i));                    /* 5: t = A * s1 + s2 */
        op_store(PRODUCT + i, set->t0, NO_ABSORB, sk + t0_at(set, i)); /* 6: the coding rounds */
    }

    op_hash_begin(PQC_SHAKE256); /* 8, 9: tr = H(pk) */
    op_absorb_seed(SEED_RHO);
    for (unsigned i = 0; i < k; i++) {
        TRY(op_make_room());
        op_store(PRODUCT + i, set->t1, ABSORB, pk + t1_at(set, i));
    }
    op_hash_end(0, 0);
    op_squeeze(LONG_SEED, sk + TR_AT);
    return 0;
}

int ON_PATH(mldsa_keygen)(const pqc_sign_params *set, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    op_ring(set->ring);
    int error = mldsa_make_keys(set, pk, sk, seed);
    int ended = op_end(PQC_ERR_HARDWARE, NULL, 0, NULL, 0);
    return pqc_deliver(error ? error : ended, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

/* ---- What signing and verification share ---- */

/* mu = H(tr ‖ M'), where SEED_MU holds tr, and M' is framed as in line 10 of algorithm 2. */
static int mldsa_mu(const pqc_message *message)
{
    const uint8_t *data = message->data;
    size_t length = message->length;

    op_hash_begin(PQC_SHAKE256);
    op_absorb_seeds(SEED_MU, LONG_SEED);
    op_absorb(sizeof message->frame, message->frame);
    if (message->frame[1])
        op_absorb(message->frame[1], message->context);
    for (; length > MOST_BYTES; data += MOST_BYTES, length -= MOST_BYTES) {
        op_absorb(MOST_BYTES, data);
        TRY(op_sync(PQC_ERR_HARDWARE));
    }
    if (length)
        op_absorb(length, data);
    op_hash_end(0, 0);
    op_squeeze_seeds(SEED_MU, LONG_SEED);
    return 0;
}

/* NTT(SampleInBall(c~)) */
PQC_INLINE void mldsa_challenge(const pqc_sign_params *set)
{
    op_hash_seeds(PQC_SHAKE256, SEED_COMMITMENT, set->commitment_bytes, 0, 0);
    op_sample(CHALLENGE, set->challenge);
    op_ntt(CHALLENGE, CHALLENGE);
}

/* d = the transform of a polynomial of a key. */
PQC_INLINE void mldsa_key_part(unsigned d, unsigned coding, unsigned flags, const uint8_t *data)
{
    op_load(d, coding, flags, NO_ABSORB, data);
    op_ntt(d, d);
}

/* d = c times a polynomial of a private key. */
PQC_INLINE void mldsa_challenge_times(unsigned d, unsigned coding, const uint8_t *data)
{
    mldsa_key_part(d, coding, BAD_INPUT, data);
    op_pointwise(d, d, CHALLENGE);
    op_intt(d, d);
}

/* ---- Signing: algorithm 7 ---- */

/* Asks about every check but the last, which keeps the units busy and still ends an attempt early. */
PQC_INLINE int mldsa_verdict_so_far(void)
{
    return op_verdict(1, PQC_ERR_KEY);
}

/* One polynomial of y: algorithm 34. */
PQC_INLINE void mldsa_mask(const pqc_sign_params *set, unsigned d, unsigned nonce)
{
    op_hash_seeds(PQC_SHAKE256, SEED_SECRET, LONG_SEED, 2, nonce);
    op_squeeze_decode(d, set->z);
}

/* Lines 11 to 17: w in PRODUCT, c~ in its registers, and the challenge. */
PQC_INLINE int mldsa_commit(const pqc_sign_params *set, unsigned kappa)
{
    for (unsigned j = 0; j < set->columns; j++) {
        mldsa_mask(set, vector_slot(j), kappa + j); /* 11 */
        TRY(mldsa_column(set, j));
    }
    for (unsigned i = 0; i < set->rows; i++) {
        TRY(mldsa_row(set, i));
        op_intt(PRODUCT + i, PRODUCT + i); /* 12: w = A * y */
    }

    op_hash_begin(PQC_SHAKE256); /* 13 to 15: c~ = H(mu ‖ HighBits(w)) */
    op_absorb_seeds(SEED_MU, LONG_SEED);
    for (unsigned i = 0; i < set->rows; i++) {
        TRY(op_make_room());
        op_high(spare(i), PRODUCT + i, set->rounding);
        op_absorb_encoded(spare(i), set->w1);
    }
    op_hash_end(0, 0);
    op_squeeze_seeds(SEED_COMMITMENT, set->commitment_bytes);
    op_publish(SEED_COMMITMENT);
    op_publish(SEED_COMMITMENT + 1);
    op_attempt(set->omega); /* It waits for all before it, and so does the challenge. */
    mldsa_challenge(set);   /* 16, 17 */
    return 0;
}

/* Lines 19, 21 and 23: w - c * s2 replaces w, and its low part is checked. */
PQC_INLINE int mldsa_low_parts(const pqc_sign_params *set, const uint8_t *sk)
{
    for (unsigned i = 0; i < set->rows; i++) {
        if (BY_ROWS) {
            op_pointwise(spare(i), S2 + i, CHALLENGE);
            op_intt(spare(i), spare(i));
        } else {
            mldsa_challenge_times(spare(i), set->secret, sk + secret_at(set, set->columns + i));
        }
        op_sub(PRODUCT + i, PRODUCT + i, spare(i));
        op_check_low(PRODUCT + i, set->rounding, set->low_bound);
        TRY(mldsa_verdict_so_far());
    }
    return 0;
}

/* Lines 18, 20 and 23: z = y + c * s1, and its check. By columns y was not kept, and is drawn again. */
PQC_INLINE int mldsa_response(const pqc_sign_params *set, const uint8_t *sk, unsigned kappa)
{
    for (unsigned j = 0; j < set->columns; j++) {
        unsigned z = z_slot(j);
        if (BY_ROWS) {
            mldsa_key_part(spare(j), set->secret, BAD_INPUT, sk + secret_at(set, j));
            op_pointwise_add(z, spare(j), CHALLENGE, z);
            op_intt(z, z);
        } else {
            mldsa_challenge_times(spare(j), set->secret, sk + secret_at(set, j));
            mldsa_mask(set, z, kappa + j);
            op_add(z, z, spare(j));
        }
        op_check(z, set->z_bound);
        TRY(mldsa_verdict_so_far());
    }
    return 0;
}

/* Lines 26 to 28: there is a hint wherever adding c * t0, in spare(i), changes the high part of w - c * s2.
 */
PQC_INLINE int mldsa_hint(const pqc_sign_params *set, unsigned i)
{
    unsigned r = PRODUCT + i, h = spare(i);
    op_check(h, set->gamma2);
    op_add(h, h, r);
    op_high(h, h, set->rounding);
    op_high(r, r, set->rounding);
    op_sub(h, h, r);
    op_hints_add(h);
    return mldsa_verdict_so_far();
}

/* Line 25. A hint is more jobs than the adder can queue, so the multiplier is given its next ones first. */
PQC_INLINE int mldsa_hints(const pqc_sign_params *set, const uint8_t *sk)
{
    enum { AHEAD = BY_ROWS };
    for (int i = -AHEAD; i < set->rows; i++) {
        if (i + AHEAD < set->rows)
            mldsa_challenge_times(spare(i + AHEAD), set->t0, sk + t0_at(set, i + AHEAD));
        if (i >= 0)
            TRY(mldsa_hint(set, i));
    }
    return 0;
}

/* The checks that reject most often come first, as far as there are slots for that. */
PQC_INLINE int mldsa_attempt(const pqc_sign_params *set, const uint8_t *sk, unsigned kappa)
{
    TRY(mldsa_commit(set, kappa));
    TRY(mldsa_low_parts(set, sk));
    if (BY_ROWS)
        TRY(mldsa_response(set, sk, kappa));
    TRY(mldsa_hints(set, sk));
    if (!BY_ROWS)
        TRY(mldsa_response(set, sk, kappa));
    return op_verdict(0, PQC_ERR_KEY);
}

/* Nothing reaches `sig` before an attempt is accepted. Only a key that was not generated runs out of them. */
PQC_INLINE int mldsa_make_signature(const pqc_sign_params *set, uint8_t *sig, const uint8_t *sk,
                                    const pqc_message *message, const uint8_t *coins)
{
    for (unsigned i = 0; BY_ROWS && i < set->rows; i++) /* 3 */
        mldsa_key_part(S2 + i, set->secret, BAD_INPUT, sk + secret_at(set, set->columns + i));
    op_seeds_load(SEED_MU, LONG_SEED, message->mu ? message->mu : sk + TR_AT);
    if (!message->mu)
        TRY(mldsa_mu(message));  /* 6 */
    op_hash_begin(PQC_SHAKE256); /* 7: rho'' = H(K ‖ rnd ‖ mu) */
    op_absorb(PQC_SEED_BYTES, sk + KEY_AT);
    op_absorb(PQC_COINS_BYTES, coins);
    op_absorb_seeds(SEED_MU, LONG_SEED);
    op_hash_end(0, 0);
    op_squeeze_seeds(SEED_SECRET, LONG_SEED);
    op_seed_load(SEED_RHO, sk);

    unsigned attempts = 0;
    int verdict = REJECTED;
    for (; verdict == REJECTED && attempts < PQC_MOST_SIGN_ATTEMPTS; attempts++)
        verdict = mldsa_attempt(set, sk, attempts * set->columns);
    pqc_sign_attempts = attempts;
    if (verdict)
        return verdict == REJECTED ? PQC_ERR_KEY : verdict;

    op_seeds_store(SEED_COMMITMENT, set->commitment_bytes, sig); /* 33 */
    for (unsigned j = 0; j < set->columns; j++)
        op_store(z_slot(j), set->z, NO_ABSORB, sig + z_at(set, j));
    op_hints_store(set->omega + set->rows, sig + z_at(set, set->columns));
    return 0;
}

int ON_PATH(mldsa_sign)(const pqc_sign_params *set, uint8_t *sig, const uint8_t *sk,
                        const pqc_message *message, const uint8_t *coins)
{
    op_ring(set->ring);
    int error = mldsa_make_signature(set, sig, sk, message, coins);
    int ended = op_end(PQC_ERR_KEY, NULL, 0, NULL, 0);
    return pqc_deliver(error ? error : ended, sig, set->info.sig_bytes, NULL, 0);
}

/* ---- Verification: algorithm 8 ---- */

/* The c~ of a signature, as it was read for the challenge, and the c~' that the signature implies. */
typedef struct {
    uint32_t claimed[LONG_SEED / 4], implied[LONG_SEED / 4];
} mldsa_commitments;

/* Lines 9 and 10 for row i, with the transform of its t1 loaded. */
PQC_INLINE int mldsa_recover_row(const pqc_sign_params *set, unsigned i)
{
    unsigned w = PRODUCT + i, product = spare(i), h = spare(i + 2);
    op_pointwise(product, t1_slot(i), CHALLENGE);
    TRY(mldsa_row(set, i));
    op_sub(w, w, product);
    op_intt(w, w); /* 9: A * z - c * t1 * 2^d */
    op_hints_take(h);
    op_use_hint(w, w, h, set->rounding); /* 10 */
    return 0;
}

/* Writes both commitments, and rejects a malformed hint or too large a z. */
PQC_INLINE int mldsa_recommit(const pqc_sign_params *set, mldsa_commitments *commitments, const uint8_t *sig,
                              const uint8_t *pk, const pqc_message *message)
{
    unsigned absorb = message->mu ? NO_ABSORB : ABSORB;

    op_attempt(set->omega);
    op_seed_load(SEED_RHO, pk);
    for (unsigned j = 0; j < set->columns; j++) {
        op_load(vector_slot(j), set->z, UNCHECKED, NO_ABSORB, sig + z_at(set, j));
        op_check(vector_slot(j), set->z_bound); /* 13 */
        TRY(mldsa_column(set, j));
    }
    op_seeds_load(SEED_COMMITMENT, set->commitment_bytes, sig);
    mldsa_challenge(set); /* 8 */
    op_seeds_store(SEED_COMMITMENT, set->commitment_bytes, (uint8_t *)commitments->claimed);
    op_hints_load(set->omega + set->rows, sig + z_at(set, set->columns));

    /* The key is hashed as it is loaded. By columns no row needs the hash unit, and each is finished at once.
     */
    if (absorb) {
        op_hash_begin(PQC_SHAKE256); /* 6: tr = H(pk) */
        op_absorb_seed(SEED_RHO);
    }
    for (unsigned i = 0; i < set->rows; i++) {
        op_load(t1_slot(i), set->t1, UNCHECKED, absorb, pk + t1_at(set, i)); /* It multiplies by 2^d. */
        op_ntt(t1_slot(i), t1_slot(i));
        if (!BY_ROWS)
            TRY(mldsa_recover_row(set, i));
    }
    if (absorb) {
        op_hash_end(0, 0);
        op_squeeze_seeds(SEED_MU, LONG_SEED);
        TRY(mldsa_mu(message)); /* 7 */
    } else {
        op_seeds_load(SEED_MU, LONG_SEED, message->mu);
    }
    for (unsigned i = 0; BY_ROWS && i < set->rows; i++)
        TRY(mldsa_recover_row(set, i));

    op_hash_begin(PQC_SHAKE256); /* 12 */
    op_absorb_seeds(SEED_MU, LONG_SEED);
    for (unsigned i = 0; i < set->rows; i++)
        op_absorb_encoded(PRODUCT + i, set->w1);
    op_hash_end(0, 0);
    op_squeeze(set->commitment_bytes, (uint8_t *)commitments->implied);
    return op_verdict(0, PQC_ERR_HARDWARE);
}

/* Both are public. */
PQC_INLINE bool mldsa_agree(const pqc_sign_params *set, const mldsa_commitments *commitments)
{
    uint32_t difference = 0;
    for (size_t i = 0; i < set->commitment_bytes / 4u; i++)
        difference |= commitments->claimed[i] ^ commitments->implied[i];
    return !difference;
}

int ON_PATH(mldsa_verify)(const pqc_sign_params *set, const uint8_t *sig, const uint8_t *pk,
                          const pqc_message *message)
{
    /* They start out unequal, so that what an earlier call left cannot pass should the CPU miss the new
     * bytes.
     */
    mldsa_commitments commitments;
    commitments.claimed[0] = 0;
    commitments.implied[0] = 1;

    op_ring(set->ring);
    int verdict = mldsa_recommit(set, &commitments, sig, pk, message);
    int ended = op_end(PQC_ERR_HARDWARE, NULL, 0, NULL, 0);
    if (verdict < 0 || ended)
        return verdict < 0 ? verdict : ended;
    return !verdict && mldsa_agree(set, &commitments) ? 0 : PQC_ERR_SIGNATURE; /* 13 */
}
