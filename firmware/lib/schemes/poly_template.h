/* A single product, and the steps of a caller's polynomial program. */
#include "hash_template.h"

enum { POLYMUL_D = 2 };

PQC_INLINE int polymul_store(uint8_t *d, size_t length)
{
    op_store(POLYMUL_D, PQC_CODING_WORDS, NO_ABSORB, d);
    return op_end(PQC_ERR_RANGE, d, length, NULL, 0);
}

/* An operand is overwritten only once the product is known to be good. */
__attribute__((noinline)) static int polymul_end(uint8_t *d, size_t length, bool in_place)
{
    int error = in_place ? op_sync(PQC_ERR_RANGE) : 0;
    if (!error)
        return polymul_store(d, length);
    op_end(PQC_ERR_RANGE, NULL, 0, NULL, 0);
    return error;
}

int ON_PATH(polymul)(const pqc_ring_info *ring, uint8_t *d, const uint8_t *a, const uint8_t *b,
                     const uint8_t *c)
{
    enum { A, B, D = POLYMUL_D, SCRATCH };
    /* c is loaded while the multiplier works: over a, once that is transformed, or into the spare slot. */
    enum { C = OP_TRANSFORMS ? A : SCRATCH };

    op_ring(ring->id);
    op_load(A, PQC_CODING_WORDS, BAD_INPUT, NO_ABSORB, a);
    op_load(B, PQC_CODING_WORDS, BAD_INPUT, NO_ABSORB, b);
    op_product(D, A, B, SCRATCH);
    if (c) {
        op_load(C, PQC_CODING_WORDS, BAD_INPUT, NO_ABSORB, c);
        op_add(D, D, C);
    }
    size_t length = pqc_coded_bytes(ring, PQC_CODING_WORDS);
    bool in_place = pqc_is_operand(d, a, b, c);
    if (OP_OVERLAPS && !in_place) /* Fetching more code would take the bus from the DMA. */
        return polymul_store(d, length);
    return polymul_end(d, length, in_place);
}

int ON_PATH(poly_begin)(pqc_ring_id ring)
{
    op_ring(ring);
    return op_slots() - OP_SCRATCH_SLOTS;
}

/* Arithmetic is left queued. A step that names the caller's memory waits. */
int ON_PATH(poly_step)(const pqc_step *step)
{
    int error = op_make_room();
    if (error)
        return error;
    switch (step->kind) {
    case PQC_STEP_LOAD:
        op_load(step->d, step->format, BAD_INPUT, NO_ABSORB, step->in);
        return op_sync(PQC_ERR_RANGE);
    case PQC_STEP_STORE:
        op_store(step->a, step->format, NO_ABSORB, step->out);
        return op_sync(PQC_ERR_RANGE);
    case PQC_STEP_SAMPLE:
        op_hash_begin(step->alg);
        error = absorb_last(step->in, step->length);
        if (error)
            return error;
        op_sample(step->d, step->format);
        return op_sync(PQC_ERR_RANGE);
    case PQC_STEP_ADD:
        op_add(step->d, step->a, step->b);
        return 0;
    case PQC_STEP_SUB:
        op_sub(step->d, step->a, step->b);
        return 0;
    case PQC_STEP_MUL:
        op_product(step->d, step->a, step->b, op_slots() - OP_SCRATCH_SLOTS);
        return 0;
    case PQC_STEP_NTT:
        op_ntt(step->d, step->a);
        return 0;
    case PQC_STEP_INTT:
        op_intt(step->d, step->a);
        return 0;
    case PQC_STEP_POINTWISE:
        op_pointwise(step->d, step->a, step->b);
        return 0;
    default:
        return PQC_ERR_UNSUPPORTED;
    }
}

int ON_PATH(poly_end)(int error)
{
    int ended = op_end(PQC_ERR_RANGE, NULL, 0, NULL, 0);
    return error ? error : ended;
}
