/* The public hash functions: of a whole message, and of one that arrives in pieces. */
#include "call.h"

#include <generated/pqc_keccak.h>

static const uint8_t rates[] = PQC_HASH_RATES;

bool pqc_has_hash(pqc_path path)
{
    return pqc_choose(path, PQC_HASH_PATHS);
}

PQC_INLINE int check(pqc_hash_alg alg, size_t digest_length)
{
    switch (alg) {
    case PQC_SHA3_256:
        return digest_length == 32 ? 0 : PQC_ERR_LENGTH;
    case PQC_SHA3_512:
        return digest_length == 64 ? 0 : PQC_ERR_LENGTH;
    case PQC_SHAKE128:
    case PQC_SHAKE256:
        return digest_length ? 0 : PQC_ERR_LENGTH;
    }
    return PQC_ERR_UNSUPPORTED;
}

int pqc_hash(pqc_hash_alg alg, pqc_path path, uint8_t *digest, size_t digest_length, const uint8_t *data,
             size_t length)
{
    unsigned on = pqc_choose(path, PQC_HASH_PATHS);
    int error = on ? check(alg, digest_length) : PQC_ERR_UNSUPPORTED;
    if (error)
        return pqc_deliver(error, digest, digest_length, NULL, 0);
    if (!pqc_enter(on))
        return pqc_refuse(on, digest, digest_length, NULL, 0);
    pqc_hash_job job = {
        .alg = alg, .data = data, .length = length, .digest = digest, .digest_length = digest_length};
    return PQC_ON(on, PQC_HASH_PATHS, hash, &job);
}

int pqc_hash_begin(pqc_hash_context *context, pqc_hash_alg alg, pqc_path path)
{
    unsigned on = pqc_choose(path, PQC_HASH_PATHS);
    pqc_zero(context, sizeof *context);
    if (!on || (unsigned)alg >= PQC_COUNT(rates))
        return PQC_ERR_UNSUPPORTED;
    context->alg = (uint8_t)alg;
    context->path = (uint8_t)on;
    return 0;
}

/* It looks at every field that is used as an index, since a context that was never begun may hold anything.
 */
static bool is_open(const pqc_hash_context *context)
{
    return context->path && pqc_choose(context->path, PQC_HASH_PATHS) && context->alg < PQC_COUNT(rates) &&
           context->held < rates[context->alg];
}

/* length % rate. The library has no division, so that a look at its code shows that none takes a secret. */
static size_t past_blocks(size_t length, size_t rate)
{
    size_t step = rate;
    while (step <= length >> 1)
        step <<= 1;
    for (; length >= rate; step >>= 1)
        length -= length >= step ? step : 0;
    return length;
}

static int absorb(pqc_hash_context *context, const uint8_t *data, size_t length)
{
    unsigned on = context->path;
    if (!pqc_enter(on))
        return pqc_refuse(on, NULL, 0, NULL, 0);
    size_t rate = rates[context->alg], room = rate - context->held, taken = 0;
    if (length < room) {
        pqc_leave();
    } else {
        taken = length - past_blocks(length - room, rate);
        int error = PQC_ON(on, PQC_HASH_PATHS, hash_blocks, context, data, taken);
        if (error)
            return error;
        context->has_state = true;
        context->held = 0;
    }
    uint8_t *to = context->block + context->held;
    context->held += (uint8_t)(length - taken);
    while (taken < length)
        *to++ = data[taken++];
    pqc_burn_frame();
    return 0;
}

int pqc_hash_update(pqc_hash_context *context, const uint8_t *data, size_t length)
{
    int error = is_open(context) ? absorb(context, data, length) : PQC_ERR_USAGE;
    return pqc_deliver(error, context, sizeof *context, NULL, 0);
}

int pqc_hash_end(pqc_hash_context *context, uint8_t *digest, size_t digest_length)
{
    unsigned on = context->path;
    int error = is_open(context) ? check(context->alg, digest_length) : PQC_ERR_USAGE;
    if (!error)
        error = pqc_enter(on) ? PQC_ON(on, PQC_HASH_PATHS, hash_rest, context, digest, digest_length)
                              : pqc_refuse(on, NULL, 0, NULL, 0);
    pqc_zero(context, sizeof *context);
    return pqc_deliver(error, digest, digest_length, NULL, 0);
}
