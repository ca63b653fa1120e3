/* The random generator.
 *
 * Its state is one key. Every use replaces it: key' ‖ output = SHAKE256(key ‖ purpose ‖ input). So the state
 * does not reveal earlier output, and known input cannot cancel what the key holds.
 */
#include "backends.h"
#include "call.h"

enum { MIX = 1, DRAW = 2 };

static struct {
    uint8_t key[PQC_SEED_BYTES];
    uint32_t purpose;
} state;

static bool seeded;
static int (*fresh_source)(uint8_t *out, size_t length);

static int advance(uint32_t purpose, const uint8_t *input, size_t length, uint8_t *out, size_t out_length)
{
    unsigned on = pqc_choose(PQC_PATH_AUTO, PQC_HASH_PATHS);
    if (!pqc_enter(on))
        return pqc_refuse(on, NULL, 0, NULL, 0);
    pqc_hash_job job = {.alg = PQC_SHAKE256,
                        .prefix = (const uint8_t *)&state,
                        .prefix_length = sizeof state,
                        .data = input,
                        .length = length,
                        .next = state.key,
                        .digest = out,
                        .digest_length = out_length};
    /* A hash that fails loses the key. */
    bool was_seeded = seeded;
    seeded = false;
    state.purpose = purpose;
    int result = PQC_ON(on, PQC_HASH_PATHS, hash, &job);
    seeded = was_seeded && !result;
    return result;
}

int pqc_random_mix(const uint8_t *data, size_t length)
{
    return advance(MIX, data, length, NULL, 0);
}

int pqc_random_seed(const uint8_t *data, size_t length)
{
    int result = length < PQC_SEED_BYTES ? PQC_ERR_LENGTH : pqc_random_mix(data, length);
    if (!result)
        seeded = true;
    return result;
}

void pqc_random_source(int (*source)(uint8_t *out, size_t length))
{
    fresh_source = source;
}

int pqc_random(uint8_t *out, size_t length)
{
    uint8_t fresh[PQC_SEED_BYTES] = {0};
    int result;
    if (pqc_state.busy)
        result = PQC_ERR_BUSY;
    else if (pqc_state.locked_out)
        result = PQC_ERR_HARDWARE;
    else if (fresh_source ? fresh_source(fresh, sizeof fresh) != 0 : !seeded)
        result = PQC_ERR_ENTROPY;
    else
        result = advance(DRAW, fresh, sizeof fresh, out, length);
    pqc_zero(fresh, sizeof fresh);
    return pqc_deliver(result, out, length, NULL, 0);
}
