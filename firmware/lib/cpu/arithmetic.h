/* Polynomial arithmetic in software. Coefficients go in and come out in 0..q-1, and time depends on none. */
#ifndef PQC_ARITHMETIC_H
#define PQC_ARITHMETIC_H

#include "../base/options.h"

/* A transform modulo a prime. Its constants are factors for pqc_times. */
typedef struct {
    uint16_t n, q, levels;
    bool large;          /* Whether q is 2^14 or more. */
    uint32_t one, scale; /* 1 and 2^-levels */
    const uint32_t *twiddles;
} pqc_transform;

/* x -> (x * factor + bias) >> shift. The factor is 0 in an exact coding. */
typedef struct {
    uint32_t factor, bias;
} pqc_scale;

typedef struct {
    uint8_t coding, bits;
    uint16_t limit; /* The largest valid magnitude. */
    pqc_scale encoder, decoder;
} pqc_layout;

/* Binomial if it has an eta, Gaussian if it has `count` thresholds, else uniform. */
typedef struct {
    uint8_t distribution, field_bits;
    uint8_t eta, count;
    bool from_lfsr; /* In a build with the insecure LFSR. */
    const uint64_t *thresholds;
} pqc_sampler;

/* Where q is a power of two, a transformed polynomial is 2n residues: n for each of two primes. */
typedef struct {
    uint16_t n, q, bits;
    uint16_t slots, stride; /* How many slots there is room for, and the coefficients from one to the next. */
    const pqc_layout *layouts;
    const pqc_sampler *samplers;
    pqc_transform transform, second;
    uint32_t join; /* The inverse of the first prime modulo the second. */
} pqc_cpu_ring;

extern const pqc_cpu_ring pqc_cpu_rings[];

PQC_INLINE uint32_t pqc_high(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

/* a * w mod q, for factor = ceil(w * 2^32 / q) and a * q < 2^32.
 *
 * The low word of a * factor is the fraction of a * w / q, too large by less than a / 2^32. Times q, that
 * error stays below 1. */
PQC_INLINE uint32_t pqc_times(uint32_t a, uint32_t factor, uint32_t q)
{
    return pqc_high(a * factor, q);
}

/* All ones if x is negative as a signed number, else 0. */
PQC_INLINE uint32_t pqc_negative(uint32_t x)
{
    return 0u - (x >> 31);
}

/* x mod q, for x in -q..q-1. */
PQC_INLINE uint32_t pqc_lift(uint32_t x, uint32_t q)
{
    return x + (q & pqc_negative(x));
}

/* ntt.c, for any prime below 2^16. Below 2^14, the forward transform takes any 16-bit input if its levels are
 * even. c may be NULL. */
void pqc_ntt_forward(const pqc_transform *t, uint16_t *a);
void pqc_ntt_inverse(const pqc_transform *t, uint16_t *a);
void pqc_ntt_pointwise(const pqc_transform *t, uint16_t *d, const uint16_t *a, const uint16_t *b,
                       const uint16_t *c);

/* ntt_large.c, to which those three hand a large prime. */
void pqc_ntt_large_forward(const pqc_transform *t, uint16_t *a);
void pqc_ntt_large_inverse(const pqc_transform *t, uint16_t *a);
void pqc_ntt_large_pointwise(const pqc_transform *t, uint16_t *d, const uint16_t *a, const uint16_t *b,
                             const uint16_t *c);

/* ring.c. Where q is a power of two, the true sum of products must stay within 2^25 of zero; pqc_ring_product
 * has no such limit. Its `x` and `y` are scratch. */
void pqc_ring_add(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b);
void pqc_ring_sub(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b);
void pqc_ring_forward(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a);
void pqc_ring_inverse(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a);
void pqc_ring_pointwise(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b,
                        const uint16_t *c);
void pqc_ring_product(const pqc_cpu_ring *r, uint16_t *d, const uint16_t *a, const uint16_t *b, uint16_t *x,
                      uint16_t *y);

/* codec.c. The ring must have the coding. pqc_decode returns all ones if a coefficient is invalid, else 0. */
const pqc_layout *pqc_layout_of(const pqc_cpu_ring *r, unsigned coding);
uint32_t pqc_decode(const pqc_cpu_ring *r, const pqc_layout *layout, uint16_t *d, const uint8_t *data);
void pqc_encode(const pqc_layout *layout, uint8_t *data, const uint16_t *a, size_t count);

PQC_INLINE bool pqc_is_uniform(const pqc_sampler *sampler)
{
    return !sampler->eta && !sampler->thresholds;
}

/* sample.c. The ring must have the distribution. pqc_sample draws from the software sponge. */
const pqc_sampler *pqc_sampler_of(const pqc_cpu_ring *r, unsigned distribution);
void pqc_sample(const pqc_cpu_ring *r, uint16_t *d, unsigned distribution);

/* lfsr.c, in a build with the insecure LFSR. The sponge gives only the seed. */
void pqc_lfsr_sample(const pqc_cpu_ring *r, uint16_t *d, const pqc_sampler *sampler);

#endif
