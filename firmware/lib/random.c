/* The random generator.
 *
 * Its state is one key. Every use replaces it: key' ‖ output = SHAKE256(key ‖ purpose ‖ input). So the state
 * does not reveal earlier output, and known input cannot cancel what the key holds.
 *
 * A stack overrun or a stray write could put known bytes in the key's place, and nothing in the output would
 * show it. So the state carries a checksum, and a generator whose checksum is wrong fails until the next
 * boot.
 */
#include "call.h"
#include "hw/entropy.h"

enum { MIX = 1, DRAW = 2 };

typedef int entropy_source(uint8_t *out, size_t length);

/* All zeros is a sound state, with no seed and no source. */
static struct {
    struct {
        uint32_t key[PQC_SEED_BYTES / 4];
        uint32_t purpose;
    } prefix;
    uint32_t seeded, checksum;
    entropy_source *source;
    uintptr_t source_checksum;
} state;

#if PQC_HAS_ENTROPY
/* Whether the key holds a whole seed from the SoC's entropy source. */
static bool gathered;
#endif

/* Whether the checksum is that of the key and of `seeded`. With `renew` it is made so. A change to any one
 * word changes the sum. The key passes through the registers, so pqc_burn_frame must follow. */
__attribute__((noinline)) static bool check_key(bool renew)
{
    uint32_t sum = state.seeded;
    for (size_t i = 0; i < PQC_COUNT(state.prefix.key); i++)
        sum = (sum << 7 | sum >> 25) + state.prefix.key[i];
    if (renew)
        state.checksum = sum;
    bool intact = state.checksum == sum;
    PQC_DECLASSIFY(&intact, sizeof intact);
    return intact;
}

PQC_INLINE uintptr_t checksum_of(entropy_source *source)
{
    return 3 * (uintptr_t)source;
}

/* The part of `advance` for which no other call may run. */
PQC_INLINE int step(unsigned on, uint32_t purpose, const pqc_hash_job *job, bool seeds)
{
    /* This call's own frames could overwrite the key between the two checksums. */
    if (!pqc_stack_clears(&state + 1, pqc_backend_stack_bytes(on)))
        return pqc_hardware_error(PQC_CAUSE_STACK);
    if (!check_key(false)) {
        pqc_burn_frame();
        return PQC_ERR_ENTROPY;
    }
    pqc_burn_frame();
    if (purpose == DRAW && !state.seeded && !state.source)
        return PQC_ERR_ENTROPY;
    state.prefix.purpose = purpose;
    int result = PQC_ON(on, PQC_HASH_PATHS, hash, job);
    state.seeded = (state.seeded || seeds) && !result; /* A hash that fails loses the key. */
#if PQC_HAS_ENTROPY
    gathered &= !result;
#endif
    check_key(true);
    pqc_burn_frame();
    return result;
}

/* Mixes `input` into the key, and then draws `out` if `purpose` is DRAW. */
static int advance(uint32_t purpose, const uint8_t *input, size_t length, uint8_t *out, size_t out_length,
                   bool seeds)
{
    unsigned on = pqc_choose(PQC_PATH_AUTO, PQC_HASH_PATHS);
    if (!pqc_enter(on))
        return pqc_refuse(on, NULL, 0, NULL, 0);
    pqc_hash_job job = {.alg = PQC_SHAKE256,
                        .prefix = (const uint8_t *)&state.prefix,
                        .prefix_length = sizeof state.prefix,
                        .data = input,
                        .length = length,
                        .next = (uint8_t *)state.prefix.key,
                        .digest = out,
                        .digest_length = out_length};
    pqc_hold();
    int result = step(on, purpose, &job, seeds);
    pqc_leave();
    pqc_release();
    return result;
}

int pqc_random_mix(const uint8_t *data, size_t length)
{
    return advance(MIX, data, length, NULL, 0, false);
}

int pqc_random_seed(const uint8_t *data, size_t length)
{
    return length < PQC_SEED_BYTES ? PQC_ERR_LENGTH : advance(MIX, data, length, NULL, 0, true);
}

void pqc_random_source(entropy_source *source)
{
    state.source = source;
    state.source_checksum = checksum_of(source);
}

#if PQC_HAS_ENTROPY
/* A whole seed takes milliseconds, so only a key without one waits for it. After that a draw takes the
 * samples that there are, and still fails once a health test has. */
static bool ask_hardware(uint8_t fresh[PQC_SEED_BYTES])
{
    if (!gathered) {
        _Alignas(4) uint8_t samples[PQC_ENTROPY_BYTES];
        bool is_whole = pqc_entropy_gather(samples);
        pqc_burn_frame();
        gathered = is_whole && pqc_random_seed(samples, sizeof samples) == 0;
        pqc_zero(samples, sizeof samples);
    }
    uint32_t latest = pqc_entropy_take();
    for (size_t i = 0; i < sizeof latest; i++)
        fresh[i] = (uint8_t)(latest >> 8 * i);
    pqc_burn_frame();
    return gathered && pqc_entropy_healthy();
}
#endif

/* Fills `fresh` from the source, if there is one. False if that fails, or if its address was overwritten. */
static bool ask_source(uint8_t fresh[PQC_SEED_BYTES])
{
    if (state.source_checksum != checksum_of(state.source))
        return false;
#if PQC_HAS_ENTROPY
    if (!state.source)
        return ask_hardware(fresh);
#endif
    if (!state.source)
        return true;
    int error = state.source(fresh, PQC_SEED_BYTES);
    pqc_burn_frame();
    return !error;
}

int pqc_random(uint8_t *out, size_t length)
{
    _Alignas(4) uint8_t fresh[PQC_SEED_BYTES];
    pqc_zero(fresh, sizeof fresh);
    int result;
    if (pqc_state.busy)
        result = PQC_ERR_BUSY;
    else if (pqc_state.locked_out)
        result = PQC_ERR_HARDWARE;
    else if (!ask_source(fresh))
        result = PQC_ERR_ENTROPY;
    else
        result = advance(DRAW, fresh, sizeof fresh, out, length, false);
    pqc_zero(fresh, sizeof fresh);
    return pqc_deliver(result, out, length, NULL, 0);
}
