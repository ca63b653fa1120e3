/* The machine that the schemes are written for, which hw/ops.h and cpu/ops.h each implement.
 *
 * Each op_ function is the coprocessor command of the same name (docs/reference.md). A back end also
 * describes itself with these constants:
 *
 *   OP_SETS            The mask of sets that it runs.
 *   OP_SLOTS           How many slots a scheme may use.
 *   OP_SCRATCH_SLOTS   How many op_product needs beside its operands.
 *   OP_TRANSFORMS      1 if it multiplies with ntt, pointwise and intt; 0 if with mul and mul_add.
 *   OP_TWIN_PRODUCTS   1 if it also has mul_add2.
 *   OP_OVERLAPS        1 if its units run at once, so that a second buffer pays.
 *   OP_SPONGES         How many hashes it can work on at once.
 *
 * Operations may be queued: memory that one names must stay untouched until op_sync or op_end. Slots, seed
 * registers and every other argument are public; only what they hold is secret. Slots start as zero.
 *
 * An operation reads each byte of its memory once. A scheme must do the same with its inputs, since something
 * else may be writing to them: what was checked or hashed has to be what is used.
 */
#ifndef PQC_BASE_OPS_H
#define PQC_BASE_OPS_H

#include "flags.h"
#include "sets.h"

/* Whether a load or store also feeds its bytes to the open hash. */
enum { NO_ABSORB = 0, ABSORB = 1 };

/* The longest op_absorb or op_squeeze: a multiple of 8. */
#define MOST_BYTES 32768u

/* The size of Keccak's state. */
#define STATE_BYTES 200u

/* Comes first, in a call that uses slots. */
static inline void op_ring(pqc_ring_id ring);

/* How many slots there are in the current ring. A large ring may have fewer than OP_SLOTS. */
static inline unsigned op_slots(void);

/* Waits until there is room for a few more operations, in a call of no fixed length. */
static inline int op_make_room(void);

/* Waits for all operations. Returns `invalid` for BAD_INPUT or a factor that is too large for the
 * multiplier, else PQC_ERR_CIPHERTEXT for BAD_CIPHERTEXT, or PQC_ERR_HARDWARE. */
static inline int op_sync(int invalid);

/* The same, but it also wipes, zeroes the outputs on an error, and finishes the call. */
PQC_INLINE int op_end(int invalid, void *first, size_t first_length, void *second, size_t second_length);

static inline void op_load(unsigned d, unsigned coding, unsigned flags, unsigned absorb, const uint8_t *data);
static inline void op_store(unsigned a, unsigned coding, unsigned absorb, uint8_t *data);
static inline void op_compare(unsigned a, unsigned coding, const uint8_t *data);
static inline void op_sample(unsigned d, unsigned distribution);
static inline void op_add(unsigned d, unsigned a, unsigned b);
static inline void op_sub(unsigned d, unsigned a, unsigned b);

/* Only with OP_TRANSFORMS. */
static inline void op_ntt(unsigned d, unsigned a);
static inline void op_intt(unsigned d, unsigned a);
static inline void op_pointwise(unsigned d, unsigned a, unsigned b);
static inline void op_pointwise_add(unsigned d, unsigned a, unsigned b, unsigned c);

/* Only without OP_TRANSFORMS, and the last only with OP_TWIN_PRODUCTS: d = a * b + c and d2 = a2 * b + c2. */
static inline void op_mul(unsigned d, unsigned a, unsigned b);
static inline void op_mul_add(unsigned d, unsigned a, unsigned b, unsigned c);
static inline void op_mul_add2(unsigned d, unsigned a, unsigned b, unsigned c, unsigned d2, unsigned a2,
                               unsigned c2);

/* d = a * b in plain coefficients, keeping a and b. It may use OP_SCRATCH_SLOTS slots from `scratch` on. */
static inline void op_product(unsigned d, unsigned a, unsigned b, unsigned scratch);

/* A hash ends with `count` bytes of `suffix`, 0 to 2. op_hash_seed is a whole hash of one seed register. */
static inline void op_hash_begin(pqc_hash_alg alg);
static inline void op_absorb(size_t length, const uint8_t *data);
static inline void op_absorb_seed(unsigned seed);
static inline void op_hash_end(unsigned count, unsigned suffix);
static inline void op_hash_seed(pqc_hash_alg alg, unsigned seed, unsigned count, unsigned suffix);
static inline void op_squeeze(size_t length, uint8_t *data);
static inline void op_squeeze_seed(unsigned seed);

/* op_hash_suspend absorbs bytes that end a block. The next STATE_BYTES squeezed are then a state, from which
 * the same back end can resume. */
static inline void op_hash_suspend(size_t length, const uint8_t *data);
static inline void op_hash_resume(pqc_hash_alg alg, const uint8_t *state);

/* Fills `count` seed registers from `first` on with the call's seed or coins, which are at `given`. A
 * template does this once, before it stores anything and while the last seed register is still zero. On the
 * coprocessor `given` may be NULL. The randomness is then drawn from the generator, which drops the open
 * hash. */
static inline void op_random(unsigned first, unsigned count, const uint8_t *given);

/* op_random for `registers` seed registers, and then op_hash_seed of the first. Together they are quicker. */
static inline void op_hash_random(pqc_hash_alg alg, unsigned first, unsigned registers, const uint8_t *given,
                                  unsigned count, unsigned suffix);

static inline void op_seed_load(unsigned seed, const uint8_t *data);
static inline void op_seed_store(unsigned seed, uint8_t *data);
static inline void op_seed_decode(unsigned d, unsigned coding, unsigned seed);
static inline void op_seed_encode(unsigned a, unsigned coding, unsigned seed);
static inline void op_select(unsigned seed, unsigned other);

/* No command: declares that a seed derived from a secret is public, so time may depend on it. */
static inline void op_publish(unsigned seed);

#endif
