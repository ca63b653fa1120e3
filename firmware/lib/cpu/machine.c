#include "machine.h"

#include "sponge.h"

/* A comparison encodes this many coefficients at a time, to keep its buffer small. */
#define COMPARED 128

pqc_cpu_machine pqc_machine;

static _Alignas(32) uint16_t memory[PQC_CPU_MEMORY_COEFFICIENTS];

void pqc_machine_start(const pqc_cpu_ring *ring)
{
    pqc_machine.ring = ring;
    pqc_machine.slots = memory;
}

uint16_t *pqc_machine_slot(unsigned index)
{
    size_t stride = pqc_machine.ring->stride, start = index * stride;
    if (pqc_machine.used <= start)
        pqc_machine.used = start + stride;
    return pqc_machine.slots + start;
}

static size_t bytes_of(const pqc_layout *layout, size_t coefficients)
{
    return coefficients / 8 * layout->bits;
}

void pqc_machine_load(unsigned d, unsigned coding, unsigned flags, unsigned absorb, const uint8_t *data)
{
    const pqc_cpu_ring *ring = pqc_machine.ring;
    const pqc_layout *layout = pqc_layout_of(ring, coding);
    uint16_t *slot = pqc_machine_slot(d);
    if (absorb)
        data = pqc_sponge_absorb_copy(slot + ring->n, data, bytes_of(layout, ring->n));
    pqc_machine.flags |= flags & pqc_decode(ring, layout, slot, data);
}

void pqc_machine_store(unsigned a, unsigned coding, unsigned absorb, uint8_t *data)
{
    const pqc_cpu_ring *ring = pqc_machine.ring;
    const pqc_layout *layout = pqc_layout_of(ring, coding);
    pqc_encode(layout, data, pqc_machine_slot(a), ring->n);
    if (absorb)
        pqc_sponge_absorb(data, bytes_of(layout, ring->n));
}

void pqc_machine_compare(unsigned a, unsigned coding, const uint8_t *data)
{
    uint8_t encoded[COMPARED * sizeof memory[0]];
    const pqc_layout *layout = pqc_layout_of(pqc_machine.ring, coding);
    const uint16_t *coefficients = pqc_machine_slot(a);
    for (size_t done = 0; done < pqc_machine.ring->n; done += COMPARED) {
        pqc_encode(layout, encoded, coefficients + done, COMPARED);
        pqc_seed_compare(encoded, data + bytes_of(layout, done), bytes_of(layout, COMPARED));
    }
}

const uint8_t *pqc_machine_copy(unsigned first, size_t length, const uint8_t *data)
{
    size_t start = first * pqc_machine.ring->stride, end = start + (length + 1) / sizeof memory[0];
    if (pqc_machine.used < end)
        pqc_machine.used = end;
    return pqc_copy((uint8_t *)(memory + start), data, length);
}

int pqc_machine_result(int invalid)
{
    PQC_DECLASSIFY(&pqc_machine.flags, sizeof pqc_machine.flags);
    if (pqc_machine.flags & BAD_INPUT)
        return invalid;
    return pqc_machine.flags & BAD_CIPHERTEXT ? PQC_ERR_CIPHERTEXT : 0;
}

int pqc_machine_end(int invalid)
{
    int result = pqc_machine_result(invalid);
    pqc_zero(pqc_machine.slots, pqc_machine.used * sizeof memory[0]);
    pqc_zero(&pqc_sponge, sizeof pqc_sponge);
    pqc_zero(&pqc_machine, sizeof pqc_machine);
    return result;
}

void pqc_machine_wipe_all(void)
{
    pqc_machine.slots = memory;
    pqc_machine.used = PQC_COUNT(memory);
    pqc_machine_end(0);
}
