/* The rest of base/ops.h on a coprocessor that has Keccak: one command each. */
#include "common_ops.h"
#include "draw.h"

/* Where the generator's state is. The recorder makes it one of a list's bases. */
#ifndef PQC_GENERATOR_BYTES
#define PQC_GENERATOR_BYTES ((uint8_t *)&pqc_generator)
#endif
#define GENERATOR_AT(field) (PQC_GENERATOR_BYTES + offsetof(pqc_generator_state, field))

PQC_INLINE int op_end(int invalid, void *first, size_t first_length, void *second, size_t second_length)
{
    return wipe_and_end(invalid, first, first_length, second, second_length);
}

OP void op_load(unsigned d, unsigned coding, unsigned flags, unsigned absorb, const uint8_t *data)
{
    PQC_CMD_LOAD(pqc_put, d, coding, flags, absorb, pqc_address(data));
    feed(data, bytes_of(coding));
}

OP void op_store(unsigned a, unsigned coding, unsigned absorb, uint8_t *data)
{
    PQC_CMD_STORE(pqc_put, a, coding, absorb, pqc_address(data));
    collect(data, bytes_of(coding));
}

OP void op_compare(unsigned a, unsigned coding, const uint8_t *data)
{
    PQC_CMD_COMPARE(pqc_put, a, coding, pqc_address(data));
    feed(data, bytes_of(coding));
}

OP void op_sample(unsigned d, unsigned distribution)
{
    PQC_CMD_SAMPLE(pqc_put, d, distribution);
}

OP void op_hash_begin(pqc_hash_alg alg)
{
    PQC_CMD_HASH_BEGIN(pqc_put, alg);
}

OP void op_absorb(size_t length, const uint8_t *data)
{
    PQC_CMD_ABSORB(pqc_put, length, pqc_address(data));
    feed(data, length);
}

OP void op_absorb_seed(unsigned seed)
{
    PQC_CMD_ABSORB_SEED(pqc_put, seed, 0);
}

OP void op_hash_end(unsigned count, unsigned suffix)
{
    PQC_CMD_HASH_END(pqc_put, count, suffix);
}

OP void op_hash_seed(pqc_hash_alg alg, unsigned seed, unsigned count, unsigned suffix)
{
    PQC_CMD_HASH_SEED(pqc_put, alg, seed, 0, count, suffix);
}

OP void op_hash_resume(pqc_hash_alg alg, const uint8_t *state)
{
    PQC_CMD_HASH_RESUME(pqc_put, alg, pqc_address(state));
    feed(state, PQC_HW_STATE_BYTES);
}

OP void op_hash_suspend(size_t length, const uint8_t *data)
{
    PQC_CMD_HASH_SUSPEND(pqc_put, length, pqc_address(data));
    feed(data, length);
}

OP void op_squeeze(size_t length, uint8_t *data)
{
    PQC_CMD_SQUEEZE(pqc_put, length, pqc_address(data));
    collect(data, length);
}

OP void op_squeeze_seed(unsigned seed)
{
    PQC_CMD_SQUEEZE_SEED(pqc_put, seed, 0);
}

OP void op_seed_load(unsigned seed, const uint8_t *data)
{
    PQC_CMD_SEED_LOAD(pqc_put, seed, 0, pqc_address(data));
    feed(data, PQC_SEED_BYTES);
}

OP void op_seed_store(unsigned seed, uint8_t *data)
{
    PQC_CMD_SEED_STORE(pqc_put, seed, 0, pqc_address(data));
    collect(data, PQC_SEED_BYTES);
}

/* Step 2 of draw.h, up to the receipt. */
PQC_INLINE void draw(unsigned first, unsigned count)
{
    op_hash_begin(PQC_SHAKE256);
    op_absorb(sizeof pqc_generator.prefix + sizeof pqc_generator.fresh, GENERATOR_AT(prefix));
    op_hash_end(0, 0);
    op_squeeze(sizeof pqc_generator.next, GENERATOR_AT(next));
    for (unsigned i = 0; i < count; i++)
        op_squeeze_seed(first + i);
}

PQC_INLINE void give_receipt(void)
{
    enum { STILL_ZERO = PQC_SEED_REGISTERS - 1 };
    _Static_assert(offsetof(pqc_generator_state, awaited) ==
                       offsetof(pqc_generator_state, fresh) + PQC_SEED_BYTES,
                   "one store zeroes most of `fresh`, and then `awaited`");
    op_seed_store(STILL_ZERO, GENERATOR_AT(fresh[1]));
}

OP void op_random(unsigned first, unsigned count, const uint8_t *given)
{
    if (PQC_HW_DRAWS && !given) {
        draw(first, count);
        give_receipt();
        return;
    }
    for (unsigned i = 0; i < count; i++)
        op_seed_load(first + i, given + i * PQC_SEED_BYTES);
}

/* The receipt occupies the seed registers until the bus has taken it, so the hash gets its seed first. */
OP void op_hash_random(pqc_hash_alg alg, unsigned first, unsigned registers, const uint8_t *given,
                       unsigned count, unsigned suffix)
{
    bool draws = PQC_HW_DRAWS && !given;
    if (draws)
        draw(first, registers);
    else
        op_random(first, registers, given);
    op_hash_seed(alg, first, count, suffix);
    if (draws)
        give_receipt();
}

OP void op_seed_decode(unsigned d, unsigned coding, unsigned seed)
{
    PQC_CMD_SEED_DECODE(pqc_put, d, coding, seed);
}

OP void op_seed_encode(unsigned a, unsigned coding, unsigned seed)
{
    PQC_CMD_SEED_ENCODE(pqc_put, a, coding, seed);
}

OP void op_select(unsigned seed, unsigned other)
{
    PQC_CMD_SELECT(pqc_put, seed, other);
}

OP void op_publish(unsigned seed)
{
    (void)seed;
}
