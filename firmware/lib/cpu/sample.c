/* The distributions of model/formats/distributions.py, drawn from the software sponge. */
#include "arithmetic.h"
#include "sponge.h"

typedef struct {
    uint32_t held, count;
} stream;

PQC_INLINE uint32_t take(stream *in, uint32_t bits)
{
    uint32_t field = in->held;
    if (in->count < bits) {
        uint32_t word = pqc_sponge_word();
        field |= word << in->count;
        in->held = word >> (bits - in->count);
        in->count += 32;
    } else {
        in->held >>= bits;
    }
    in->count -= bits;
    return field;
}

/* The one loop whose time depends on its data, which must be public. */
static void uniform(const pqc_cpu_ring *r, uint16_t *d, uint32_t bits)
{
    stream in = {0};
    uint32_t q = r->q, mask = (1u << r->bits) - 1;
    const uint16_t *end = d + r->n;
    do {
        uint32_t value = take(&in, bits) & mask;
        *d = value;
        d += value < q;
    } while (d < end);
}

/* ones(low) - ones(high) is ones(low, ~high) - eta. */
static void binomial(const pqc_cpu_ring *r, uint16_t *d, uint32_t eta)
{
    stream in = {0};
    uint32_t q = r->q, mask = (1u << 2 * eta) - 1, high = mask >> eta << eta;
    const uint16_t *end = d + r->n;
    do {
        uint32_t x = (take(&in, 2 * eta) & mask) ^ high;
        x -= x >> 1 & 0x155;
        x = (x & 0x333) + (x >> 2 & 0x333);
        *d = pqc_lift(((x + (x >> 4) + (x >> 8)) & 15) - eta, q);
    } while (++d < end);
}

typedef struct {
    uint32_t sign, low, high, magnitude;
} draw;

PQC_INLINE draw next_draw(void)
{
    uint32_t low = pqc_sponge_word(), high = pqc_sponge_word();
    return (draw){.sign = 0u - (low & 1), .low = low >> 1 | high << 31, .high = high >> 1};
}

/* Counts the threshold if the 63-bit value exceeds it. Both high words are below 2^31. */
PQC_INLINE void count(draw *x, uint32_t low, uint32_t high)
{
    x->magnitude += high < x->high + (low < x->low);
}

PQC_INLINE uint32_t residue(const draw *x, uint32_t q)
{
    return pqc_lift((x->magnitude ^ x->sign) - x->sign, q);
}

/* Every sample meets every threshold, four samples to a pass over the table. */
static void gaussian(const pqc_cpu_ring *r, uint16_t *d, const pqc_sampler *sampler)
{
    const uint64_t *last = sampler->thresholds + sampler->count;
    for (const uint16_t *end = d + r->n; d < end; d += 4) {
        draw x0 = next_draw(), x1 = next_draw(), x2 = next_draw(), x3 = next_draw();
        const uint64_t *threshold = sampler->thresholds;
        do {
            uint32_t low = (uint32_t)*threshold, high = (uint32_t)(*threshold >> 32);
            count(&x0, low, high);
            count(&x1, low, high);
            count(&x2, low, high);
            count(&x3, low, high);
        } while (++threshold < last);
        d[0] = residue(&x0, r->q);
        d[1] = residue(&x1, r->q);
        d[2] = residue(&x2, r->q);
        d[3] = residue(&x3, r->q);
    }
}

const pqc_sampler *pqc_sampler_of(const pqc_cpu_ring *r, unsigned distribution)
{
    const pqc_sampler *sampler = r->samplers;
    while (sampler->distribution != distribution)
        sampler++;
    return sampler;
}

void pqc_sample(const pqc_cpu_ring *r, uint16_t *d, unsigned distribution)
{
    const pqc_sampler *sampler = pqc_sampler_of(r, distribution);
    if (PQC_INSECURE_LFSR && sampler->from_lfsr)
        pqc_lfsr_sample(r, d, sampler);
    else if (PQC_KEEPS_RINGS_OF(~(PQC_MLKEM_SETS | PQC_SABER_SETS)) && sampler->thresholds)
        gaussian(r, d, sampler);
    else if (sampler->eta)
        binomial(r, d, sampler->eta);
    else
        uniform(r, d, sampler->field_bits);
}
