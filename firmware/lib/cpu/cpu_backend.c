/* The CPU back end: schemes/interface.h in software, on static memory that is zero between calls. */
#include "arithmetic.h"
#include "machine.h"

#define NAME(name) pqc_cpu_##name
#define SETS (PQC_SETS)
#define SLOTS 9
#define SCRATCH_SLOTS 2
#define TRANSFORMS 1
#define TWIN_PRODUCTS 0
#define OVERLAPS 0
#define OP static inline

#include "sponge_ops.h"

#define MOST_COEFFICIENTS 512
#define MOST_COMPARED_BYTES 352

/* One cache line between slots keeps the operands of a loop from evicting each other. */
#define GAP 16

static struct {
    const pqc_cpu_ring *ring;
    size_t stride, used; /* In coefficients. */
    uint32_t flags;
} machine;

static _Alignas(32) uint16_t memory[SLOTS * (MOST_COEFFICIENTS + GAP)];

static uint16_t *slot(unsigned index)
{
    size_t start = index * machine.stride;
    if (machine.used <= start)
        machine.used = start + machine.stride;
    return memory + start;
}

static size_t bytes_of(const pqc_layout *layout)
{
    return machine.ring->n / 8u * layout->bits;
}

static void wipe(size_t coefficients)
{
    pqc_zero(memory, coefficients * sizeof memory[0]);
    pqc_zero(&pqc_sponge, sizeof pqc_sponge);
    pqc_zero(&machine, sizeof machine);
}

void pqc_cpu_wipe_all(void)
{
    wipe(PQC_COUNT(memory));
}

OP void op_ring(pqc_ring_id ring)
{
    machine.ring = &pqc_cpu_rings[ring.table];
    machine.stride = machine.ring->n * (machine.ring->join ? 2u : 1u) + GAP;
}

OP int op_make_room(void)
{
    return 0;
}

OP int op_sync(int invalid)
{
    PQC_DECLASSIFY(&machine.flags, sizeof machine.flags);
    return machine.flags & BAD_INPUT ? invalid : machine.flags ? PQC_ERR_CIPHERTEXT : 0;
}

/* Inlined, so that the stack is burnt from the depth at which the scheme called everything else. */
PQC_INLINE int op_end(int invalid, void *first, size_t first_length, void *second, size_t second_length)
{
    int result = op_sync(invalid);
    wipe(machine.used);
    pqc_burn_stack();
    pqc_leave();
    return pqc_deliver(result, first, first_length, second, second_length);
}

OP void op_load(unsigned d, unsigned coding, unsigned flags, unsigned absorb, const uint8_t *data)
{
    const pqc_layout *layout = pqc_layout_of(machine.ring, coding);
    machine.flags |= flags & pqc_decode(machine.ring, layout, slot(d), data);
    if (absorb)
        op_absorb(bytes_of(layout), data);
}

OP void op_store(unsigned a, unsigned coding, unsigned absorb, uint8_t *data)
{
    const pqc_layout *layout = pqc_layout_of(machine.ring, coding);
    pqc_encode(machine.ring, layout, data, slot(a));
    if (absorb)
        op_absorb(bytes_of(layout), data);
}

/* Not inlined, so that its buffer is on the stack only while it runs. */
__attribute__((noinline)) static void compare(unsigned a, unsigned coding, const uint8_t *data)
{
    uint8_t encoded[MOST_COMPARED_BYTES];
    const pqc_layout *layout = pqc_layout_of(machine.ring, coding);
    pqc_encode(machine.ring, layout, encoded, slot(a));
    pqc_seed_compare(encoded, data, bytes_of(layout));
}

OP void op_compare(unsigned a, unsigned coding, const uint8_t *data)
{
    compare(a, coding, data);
}

OP void op_sample(unsigned d, unsigned distribution)
{
    pqc_sample(machine.ring, slot(d), distribution);
}

OP void op_add(unsigned d, unsigned a, unsigned b)
{
    pqc_ring_add(machine.ring, slot(d), slot(a), slot(b));
}

OP void op_sub(unsigned d, unsigned a, unsigned b)
{
    pqc_ring_sub(machine.ring, slot(d), slot(a), slot(b));
}

OP void op_ntt(unsigned d, unsigned a)
{
    pqc_ring_forward(machine.ring, slot(d), slot(a));
}

OP void op_intt(unsigned d, unsigned a)
{
    pqc_ring_inverse(machine.ring, slot(d), slot(a));
}

OP void op_pointwise(unsigned d, unsigned a, unsigned b)
{
    pqc_ring_pointwise(machine.ring, slot(d), slot(a), slot(b), NULL);
}

OP void op_pointwise_add(unsigned d, unsigned a, unsigned b, unsigned c)
{
    pqc_ring_pointwise(machine.ring, slot(d), slot(a), slot(b), slot(c));
}

OP void op_product(unsigned d, unsigned a, unsigned b, unsigned scratch)
{
    pqc_ring_product(machine.ring, slot(d), slot(a), slot(b), slot(scratch), slot(scratch + 1));
}

#include "../schemes/all.h"
