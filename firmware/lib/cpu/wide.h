/* Polynomials in ML-DSA's ring, whose residues need 32-bit words. As in arithmetic.h, coefficients go in and
 * come out in 0..q-1, and time depends on none. */
#ifndef PQC_WIDE_H
#define PQC_WIDE_H

#include "arithmetic.h"

/* A coefficient. These share the slots' memory with 16-bit ones. */
typedef uint32_t __attribute__((may_alias)) pqc_wide;

/* A field y of at most `most` decodes as y * factor + offset. A residue x, less `wrap` if its top bit is set,
 * encodes as (x * sign + bias) >> shift. */
typedef struct {
    uint8_t coding, bits, shift;
    int8_t sign;
    int32_t factor;
    uint32_t offset, bias, wrap, most;
} pqc_wide_layout;

/* A challenge if it has a tau. Bounded if it has an eta: then it keeps the fields below `kept`, and
 * `reciprocal` is 2^10 / (2 eta + 1), rounded up. Else uniform. */
typedef struct {
    uint8_t distribution, tau, eta, kept, reciprocal;
} pqc_wide_sampler;

/* The high part of x is (x * factor + bias) >> PQC_ROUNDING_SHIFT, modulo `steps`. */
typedef struct {
    uint32_t step, steps, factor;
    uint64_t bias;
} pqc_rounding;

extern const int32_t pqc_wide_twiddles[PQC_WIDE_N]; /* Times 2^32. */
extern const pqc_wide_layout pqc_wide_layouts[];
extern const pqc_wide_sampler pqc_wide_samplers[];
extern const pqc_rounding pqc_roundings[];

/* For pqc_machine_start, which reads only its stride. */
extern const pqc_cpu_ring pqc_wide_ring;

/* wide_ring.c. c may be NULL. */
void pqc_wide_add(pqc_wide *d, const pqc_wide *a, const pqc_wide *b);
void pqc_wide_sub(pqc_wide *d, const pqc_wide *a, const pqc_wide *b);
void pqc_wide_forward(pqc_wide *d, const pqc_wide *a);
void pqc_wide_inverse(pqc_wide *d, const pqc_wide *a);
void pqc_wide_pointwise(pqc_wide *d, const pqc_wide *a, const pqc_wide *b, const pqc_wide *c);

/* wide_codec.c. pqc_wide_load returns all ones if a field is invalid, else 0. With `absorb`, the bytes also
 * go to the software sponge; the last two move them only from and to that. */
uint32_t pqc_wide_load(pqc_wide *d, unsigned coding, bool absorb, const uint8_t *data);
void pqc_wide_store(const pqc_wide *a, unsigned coding, bool absorb, uint8_t *data);
void pqc_wide_squeeze(pqc_wide *d, unsigned coding);
void pqc_wide_absorb(const pqc_wide *a, unsigned coding);

/* wide_sample.c, from a hash that has just ended. */
void pqc_wide_sample(pqc_wide *d, unsigned distribution);

/* rounding.c. The last two return 1 if some magnitude reaches `bound`, else 0. */
void pqc_wide_high(pqc_wide *d, const pqc_wide *a, unsigned rounding);
void pqc_wide_use_hint(pqc_wide *d, const pqc_wide *a, const pqc_wide *hints, unsigned rounding);
uint32_t pqc_wide_reaches(const pqc_wide *a, uint32_t bound);
uint32_t pqc_wide_low_reaches(const pqc_wide *a, unsigned rounding, uint32_t bound);

#endif
