/* Hashing of any length. */
#ifndef PQC_HASH_TEMPLATE_H
#define PQC_HASH_TEMPLATE_H

#include "backend.h"

/* Absorbs the rest of a message, and ends the hash. */
static int absorb_last(const uint8_t *data, size_t length)
{
    for (; length > MOST_BYTES; data += MOST_BYTES, length -= MOST_BYTES) {
        op_absorb(MOST_BYTES, data);
        int error = op_sync(PQC_ERR_RANGE);
        if (error)
            return error;
    }
    if (length)
        op_absorb(length, data);
    op_hash_end(0, 0);
    return 0;
}

PQC_INLINE int squeeze_all(uint8_t *data, size_t length)
{
    for (; length > MOST_BYTES; data += MOST_BYTES, length -= MOST_BYTES) {
        op_squeeze(MOST_BYTES, data);
        int error = op_sync(PQC_ERR_RANGE);
        if (error)
            return error;
    }
    if (length)
        op_squeeze(length, data);
    return 0;
}

int ON_PATH(hash)(const pqc_hash_job *job)
{
    op_hash_begin(job->alg);
    if (job->prefix)
        op_absorb(job->prefix_length, job->prefix);
    int error = absorb_last(job->data, job->length);
    if (!error && job->prefix)
        op_squeeze(PQC_SEED_BYTES, job->next);
    if (!error)
        error = squeeze_all(job->digest, job->digest_length);
    int ended = op_end(PQC_ERR_HARDWARE, NULL, 0, NULL, 0);
    return pqc_deliver(error ? error : ended, job->digest, job->digest_length, NULL, 0);
}

/* Opens the hash of a context, and absorbs the bytes that it holds. */
PQC_INLINE void reopen(const pqc_hash_context *context)
{
    _Static_assert(sizeof context->state == STATE_BYTES, "a context holds a state");
    if (context->has_state)
        op_hash_resume(context->alg, context->state);
    else
        op_hash_begin(context->alg);
    if (context->held)
        op_absorb(context->held, context->block);
}

/* Takes the held bytes and `data`, which together end a block, into the context's state. */
int ON_PATH(hash_blocks)(pqc_hash_context *context, const uint8_t *data, size_t length)
{
    int error = 0;
    reopen(context);
    for (; !error && length > MOST_BYTES; data += MOST_BYTES, length -= MOST_BYTES) {
        op_absorb(MOST_BYTES, data);
        error = op_sync(PQC_ERR_RANGE);
    }
    if (!error) {
        op_hash_suspend(length, data);
        op_squeeze(STATE_BYTES, context->state);
    }
    int ended = op_end(PQC_ERR_HARDWARE, NULL, 0, NULL, 0);
    return error ? error : ended;
}

int ON_PATH(hash_rest)(const pqc_hash_context *context, uint8_t *digest, size_t digest_length)
{
    reopen(context);
    op_hash_end(0, 0);
    int error = squeeze_all(digest, digest_length);
    int ended = op_end(PQC_ERR_HARDWARE, NULL, 0, NULL, 0);
    return error ? error : ended;
}

#endif
