/* The rest of base/ops.h on a coprocessor that lacks Keccak. The CPU hashes, so every transfer is
 * over when its function returns. */
#include "../cpu/arithmetic.h"
#include "../cpu/sponge_ops.h"
#include "common_ops.h"

/* A polynomial on its way between the CPU and a slot. */
static _Alignas(4) uint16_t staged[PQC_HW_SETS_N];

PQC_INLINE int op_end(int invalid, void *first, size_t first_length, void *second, size_t second_length)
{
    pqc_zero(&pqc_sponge, sizeof pqc_sponge);
    return wipe_and_end(invalid, first, first_length, second, second_length);
}

OP void op_load(unsigned d, unsigned coding, unsigned flags, unsigned absorb, const uint8_t *data)
{
    PQC_CMD_LOAD(pqc_put, d, coding, flags, NO_ABSORB, pqc_address(data));
    feed(data, bytes_of(coding));
    if (PQC_HW_DMA)
        pqc_driver_settle();
    if (absorb)
        op_absorb(bytes_of(coding), data);
}

OP void op_store(unsigned a, unsigned coding, unsigned absorb, uint8_t *data)
{
    PQC_CMD_STORE(pqc_put, a, coding, NO_ABSORB, pqc_address(data));
    collect(data, bytes_of(coding));
    if (PQC_HW_DMA)
        pqc_driver_settle();
    if (absorb)
        op_absorb(bytes_of(coding), data);
}

OP void op_compare(unsigned a, unsigned coding, const uint8_t *data)
{
    op_store(a, coding, NO_ABSORB, (uint8_t *)staged);
    pqc_seed_compare((const uint8_t *)staged, data, bytes_of(coding));
    pqc_zero(staged, bytes_of(coding));
}

/* The sampler takes a stream of known length through the port. The CPU draws the rest itself. */
OP void op_sample(unsigned d, unsigned distribution)
{
    const pqc_cpu_ring *ring = &pqc_cpu_rings[current_ring->id.table];
    const pqc_sampler *sampler = pqc_sampler_of(ring, distribution);
    uint8_t *bytes = (uint8_t *)staged;
    if (PQC_INSECURE_LFSR) { /* It takes only a seed. */
        PQC_CMD_SAMPLE(pqc_put, d, distribution);
        op_squeeze(8, bytes);
        feed(bytes, 8);
        pqc_zero(staged, 8);
        return;
    }
    if (PQC_HW_DMA || pqc_is_uniform(sampler)) {
        pqc_sample(ring, staged, distribution);
        op_load(d, PQC_CODING_WORDS, UNCHECKED, NO_ABSORB, bytes);
        pqc_zero(staged, ring->n * sizeof staged[0]);
        return;
    }
    PQC_CMD_SAMPLE(pqc_put, d, distribution);
    for (size_t length = ring->n / 8u * sampler->field_bits; length; length -= 4 * PQC_PORT_WORDS) {
        op_squeeze(4 * PQC_PORT_WORDS, bytes);
        feed(bytes, 4 * PQC_PORT_WORDS);
    }
    pqc_zero(staged, 4 * PQC_PORT_WORDS);
}
