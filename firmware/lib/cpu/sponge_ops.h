/* The hash and seed operations of base/ops.h, on the software sponge. */
#include "../base/ops.h"
#include "sponge.h"

static inline void op_hash_begin(pqc_hash_alg alg)
{
    pqc_sponge_begin(alg);
}

static inline void op_absorb(size_t length, const uint8_t *data)
{
    pqc_sponge_absorb(data, length);
}

static inline void op_absorb_seed(unsigned seed)
{
    pqc_sponge_absorb(pqc_sponge.seeds[seed], PQC_SEED_BYTES);
}

static inline void op_hash_end(unsigned count, unsigned suffix)
{
    pqc_sponge_end(count, suffix);
}

static inline void op_hash_seed(pqc_hash_alg alg, unsigned seed, unsigned count, unsigned suffix)
{
    op_hash_begin(alg);
    op_absorb_seed(seed);
    op_hash_end(count, suffix);
}

static inline void op_hash_resume(pqc_hash_alg alg, const uint8_t *state)
{
    pqc_sponge_resume(alg, state);
}

static inline void op_hash_suspend(size_t length, const uint8_t *data)
{
    pqc_sponge_absorb(data, length);
    pqc_sponge.rate = STATE_BYTES;
}

static inline void op_squeeze(size_t length, uint8_t *data)
{
    pqc_sponge_squeeze(data, length);
}

static inline void op_squeeze_seed(unsigned seed)
{
    pqc_sponge_squeeze(pqc_sponge.seeds[seed], PQC_SEED_BYTES);
}

static inline void op_seed_load(unsigned seed, const uint8_t *data)
{
    pqc_seed_copy(pqc_sponge.seeds[seed], data);
}

static inline void op_random(unsigned first, unsigned count, const uint8_t *given)
{
    for (unsigned i = 0; i < count; i++)
        op_seed_load(first + i, given + i * PQC_SEED_BYTES);
}

static inline void op_hash_random(pqc_hash_alg alg, unsigned first, unsigned registers, const uint8_t *given,
                                  unsigned count, unsigned suffix)
{
    op_random(first, registers, given);
    op_hash_seed(alg, first, count, suffix);
}

static inline void op_seed_store(unsigned seed, uint8_t *data)
{
    pqc_seed_copy(data, pqc_sponge.seeds[seed]);
}

static inline void op_seed_decode(unsigned d, unsigned coding, unsigned seed)
{
    op_load(d, coding, UNCHECKED, NO_ABSORB, pqc_sponge.seeds[seed]);
}

static inline void op_seed_encode(unsigned a, unsigned coding, unsigned seed)
{
    op_store(a, coding, NO_ABSORB, pqc_sponge.seeds[seed]);
}

static inline void op_select(unsigned seed, unsigned other)
{
    pqc_seed_select(seed, other);
}

static inline void op_publish(unsigned seed)
{
    PQC_DECLASSIFY(pqc_sponge.seeds[seed], PQC_SEED_BYTES);
}
