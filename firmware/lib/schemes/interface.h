/* The machine that the schemes are written for.
 *
 * Each op_ function is the coprocessor command of the same name (docs/reference.md). A back end defines these
 * macros, includes this file, defines the functions, and then includes schemes/all.h:
 *
 *   NAME(x)         The external name of scheme function x.
 *   SETS            The mask of sets that it runs.
 *   SLOTS           How many slots it has.
 *   TRANSFORMS      1 if it multiplies with ntt, pointwise and intt; 0 if with mul and mul_add.
 *   TWIN_PRODUCTS   1 if it has mul_add2.
 *   OVERLAPS        1 if its units run at once, so that a second buffer pays.
 *   OP              The storage class of the functions below.
 *
 * Operations may be queued: memory that one names must stay untouched until op_sync or op_end. Slots, seed
 * registers and every other argument are public; only what they hold is secret.
 */
#ifndef PQC_INTERFACE_H
#define PQC_INTERFACE_H

#include "../backends.h"

/* What a load raises when a coefficient is invalid. */
enum { UNCHECKED = 0, BAD_INPUT = 1, BAD_CIPHERTEXT = 2 };

/* Whether a load or store also feeds its bytes to the open hash. */
enum { PLAIN = 0, ABSORB = 1 };

/* The longest op_absorb or op_squeeze: a multiple of 8. */
#define MOST_BYTES 32768u

/* Comes first, in a call that uses slots. */
OP void op_ring(pqc_ring_id ring);

/* Waits until there is room for a few more operations, in a call of no fixed length. */
OP int op_make_room(void);

/* Waits for all operations. Returns `invalid` for BAD_INPUT or a factor that is too large for the
 * multiplier, else PQC_ERR_CIPHERTEXT for BAD_CIPHERTEXT, or PQC_ERR_HARDWARE. */
OP int op_sync(int invalid);

/* The same, but it also wipes, zeroes the outputs on an error, and finishes the call. */
PQC_INLINE int op_end(int invalid, void *first, size_t first_length, void *second, size_t second_length);

OP void op_load(unsigned d, unsigned coding, unsigned flags, unsigned absorb, const uint8_t *data);
OP void op_store(unsigned a, unsigned coding, unsigned absorb, uint8_t *data);
OP void op_compare(unsigned a, unsigned coding, const uint8_t *data);
OP void op_sample(unsigned d, unsigned distribution);
OP void op_add(unsigned d, unsigned a, unsigned b);
OP void op_sub(unsigned d, unsigned a, unsigned b);

#if TRANSFORMS
OP void op_ntt(unsigned d, unsigned a);
OP void op_intt(unsigned d, unsigned a);
OP void op_pointwise(unsigned d, unsigned a, unsigned b);
OP void op_pointwise_add(unsigned d, unsigned a, unsigned b, unsigned c);
#else
OP void op_mul(unsigned d, unsigned a, unsigned b);
OP void op_mul_add(unsigned d, unsigned a, unsigned b, unsigned c);
#endif
#if TWIN_PRODUCTS
OP void op_mul_add2(unsigned d, unsigned a, unsigned b, unsigned c, unsigned d2, unsigned a2, unsigned c2);
#endif

/* d = a * b in plain coefficients, keeping a and b. It may use SCRATCH_SLOTS slots from `scratch` on. */
OP void op_product(unsigned d, unsigned a, unsigned b, unsigned scratch);

OP void op_hash_begin(pqc_hash_alg alg);
OP void op_absorb(size_t length, const uint8_t *data);
OP void op_absorb_seed(unsigned seed);
OP void op_hash_end(unsigned count, unsigned suffix);
OP void op_hash_seed(pqc_hash_alg alg, unsigned seed, unsigned count, unsigned suffix);
OP void op_squeeze(size_t length, uint8_t *data);
OP void op_squeeze_seed(unsigned seed);

OP void op_seed_load(unsigned seed, const uint8_t *data);
OP void op_seed_store(unsigned seed, uint8_t *data);
OP void op_seed_decode(unsigned d, unsigned coding, unsigned seed);
OP void op_seed_encode(unsigned a, unsigned coding, unsigned seed);
OP void op_select(unsigned seed, unsigned other);

/* No command: declares that a seed derived from a secret is public, so time may depend on it. */
OP void op_publish(unsigned seed);

#endif
