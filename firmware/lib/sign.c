/* The public signature functions. ML-DSA itself is schemes/mldsa_template.h. */
#include "call.h"
#include "schemes/signatures.h"

#define MLDSA_ON(path, operation, ...) PQC_ON(path, PQC_SIGN_PATHS, mldsa_##operation, __VA_ARGS__)

/* Whether the context is short enough. */
PQC_INLINE bool frame(pqc_message *message, const uint8_t *data, size_t length, const uint8_t *context,
                      size_t context_length)
{
    *message = (pqc_message){
        .context = context, .data = data, .length = length, .frame = {0, (uint8_t)context_length}};
    return context_length <= PQC_MAX_CONTEXT_BYTES;
}

int pqc_sign_keygen_derand(pqc_sign_set set, pqc_path path, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    const pqc_sign_params *p = pqc_find_sign_set(set);
    if (!p)
        return PQC_ERR_UNSUPPORTED;
    unsigned on = pqc_choose_for_signing(set, path);
    if (!pqc_enter(on))
        return pqc_refuse(on, pk, p->info.pk_bytes, sk, p->info.sk_bytes);
    return MLDSA_ON(on, keygen, p, pk, sk, seed);
}

int pqc_sign_keygen(pqc_sign_set set, pqc_path path, uint8_t *pk, uint8_t *sk)
{
    const pqc_sign_params *p = pqc_find_sign_set(set);
    if (!p)
        return PQC_ERR_UNSUPPORTED;
    uint8_t seed[PQC_SIGN_SEED_BYTES];
    int result = pqc_choose_for_signing(set, path) ? pqc_random(seed, sizeof seed) : PQC_ERR_UNSUPPORTED;
    if (!result)
        result = pqc_sign_keygen_derand(set, path, pk, sk, seed);
    pqc_zero(seed, sizeof seed);
    return pqc_deliver(result, pk, p->info.pk_bytes, sk, p->info.sk_bytes);
}

/* `message` is NULL if it could not be framed. */
static int sign(pqc_sign_set set, pqc_path path, uint8_t *sig, const uint8_t *sk, const pqc_message *message,
                const uint8_t *coins)
{
    const pqc_sign_params *p = pqc_find_sign_set(set);
    if (!p)
        return PQC_ERR_UNSUPPORTED;
    unsigned on = pqc_choose_for_signing(set, path);
    if (on && !message)
        return pqc_fail(PQC_ERR_LENGTH, sig, p->info.sig_bytes, NULL, 0);
    if (!pqc_enter(on))
        return pqc_refuse(on, sig, p->info.sig_bytes, NULL, 0);
    return MLDSA_ON(on, sign, p, sig, sk, message, coins);
}

static int sign_hedged(pqc_sign_set set, pqc_path path, uint8_t *sig, const uint8_t *sk,
                       const pqc_message *message)
{
    const pqc_sign_params *p = pqc_find_sign_set(set);
    if (!p)
        return PQC_ERR_UNSUPPORTED;
    uint8_t coins[PQC_COINS_BYTES];
    int result = pqc_choose_for_signing(set, path) ? pqc_random(coins, sizeof coins) : PQC_ERR_UNSUPPORTED;
    if (!result)
        result = sign(set, path, sig, sk, message, coins);
    pqc_zero(coins, sizeof coins);
    return pqc_deliver(result, sig, p->info.sig_bytes, NULL, 0);
}

int pqc_sign(pqc_sign_set set, pqc_path path, uint8_t *sig, const uint8_t *sk, const uint8_t *msg,
             size_t length, const uint8_t *context, size_t context_length)
{
    pqc_message message;
    bool framed = frame(&message, msg, length, context, context_length);
    return sign_hedged(set, path, sig, sk, framed ? &message : NULL);
}

int pqc_sign_derand(pqc_sign_set set, pqc_path path, uint8_t *sig, const uint8_t *sk, const uint8_t *msg,
                    size_t length, const uint8_t *context, size_t context_length, const uint8_t *coins)
{
    pqc_message message;
    bool framed = frame(&message, msg, length, context, context_length);
    return sign(set, path, sig, sk, framed ? &message : NULL, coins);
}

int pqc_sign_mu(pqc_sign_set set, pqc_path path, uint8_t *sig, const uint8_t *sk, const uint8_t *mu)
{
    return sign_hedged(set, path, sig, sk, &(pqc_message){.mu = mu});
}

int pqc_sign_mu_derand(pqc_sign_set set, pqc_path path, uint8_t *sig, const uint8_t *sk, const uint8_t *mu,
                       const uint8_t *coins)
{
    return sign(set, path, sig, sk, &(pqc_message){.mu = mu}, coins);
}

/* `message` is NULL if it could not be framed. */
static int verify(pqc_sign_set set, pqc_path path, const uint8_t *sig, const uint8_t *pk,
                  const pqc_message *message)
{
    const pqc_sign_params *p = pqc_find_sign_set(set);
    if (!p)
        return PQC_ERR_UNSUPPORTED;
    unsigned on = pqc_choose_for_signing(set, path);
    if (on && !message)
        return PQC_ERR_LENGTH;
    if (!pqc_enter(on))
        return pqc_refuse(on, NULL, 0, NULL, 0);
    return MLDSA_ON(on, verify, p, sig, pk, message);
}

int pqc_verify(pqc_sign_set set, pqc_path path, const uint8_t *sig, const uint8_t *pk, const uint8_t *msg,
               size_t length, const uint8_t *context, size_t context_length)
{
    pqc_message message;
    bool framed = frame(&message, msg, length, context, context_length);
    return verify(set, path, sig, pk, framed ? &message : NULL);
}

int pqc_verify_mu(pqc_sign_set set, pqc_path path, const uint8_t *sig, const uint8_t *pk, const uint8_t *mu)
{
    return verify(set, path, sig, pk, &(pqc_message){.mu = mu});
}
