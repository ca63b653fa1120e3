/* The rig on the host, over standard input and output. Each buffer is a heap block, for the sanitizers. */
#include "rig.h"

#include <cpu/arithmetic.h>
#include <cpu/sponge.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *blocks[RIG_ARGUMENTS];
static int block_count;

uint8_t rig_read(void)
{
    int byte = getchar();
    if (byte == EOF)
        exit(0);
    return (uint8_t)byte;
}

void rig_write(uint8_t byte)
{
    putchar(byte);
}

uint8_t *rig_allocate(size_t length)
{
    return blocks[block_count++] = malloc(length);
}

void rig_release_all(void)
{
    fflush(stdout);
    while (block_count)
        free(blocks[--block_count]);
}

void rig_mark(const void *data, size_t length, bool secret)
{
#ifdef RIG_VALGRIND
    (void)(secret ? VALGRIND_MAKE_MEM_UNDEFINED(data, length) : VALGRIND_MAKE_MEM_DEFINED(data, length));
#else
    (void)data, (void)length, (void)secret;
#endif
}

rig_outcome rig_call(rig_function function, const uintptr_t *a)
{
    rig_outcome outcome = {.result = (int32_t)function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8])};
#ifdef RIG_VALGRIND
    VALGRIND_CHECK_VALUE_IS_DEFINED(outcome.result);
#endif
    return outcome;
}

/* The build wraps the permutation, so that a test can give the sponge blocks of its own choosing. */
static const uint8_t *forced;
static size_t forced_blocks;

void __real_pqc_keccak_permute(uint64_t state[25]);

void __wrap_pqc_keccak_permute(uint64_t state[25])
{
    if (!forced_blocks) {
        __real_pqc_keccak_permute(state);
        return;
    }
    memcpy(state, forced, pqc_sponge.rate);
    forced += pqc_sponge.rate;
    forced_blocks--;
}

/* Samples from `blocks` as if SHAKE128 had made them. Returns how many it took. */
static int sample_stream(uint16_t *out, int ring, int distribution, const uint8_t *stream, size_t count)
{
    forced = stream;
    forced_blocks = count;
    pqc_sponge_begin(PQC_SHAKE128);
    pqc_sponge_end(0, 0);
    pqc_sample(&pqc_cpu_rings[ring], out, distribution);
    count -= forced_blocks;
    forced_blocks = 0;
    return (int)count;
}

#ifdef RIG_DEVICE
int device_set(uint32_t status, uint32_t status_after_reset, uint32_t signature);
int device_words(uint32_t *out);
#endif

#ifdef RIG_FICKLE
int buffers_read_twice(void);
int open_fickle_message(uint8_t *m, const uint8_t *sm, size_t length, const uint8_t *pk);
#endif

const rig_entry rig_extras[] = {
    RIG_ENTRY(sample_stream),
#ifdef RIG_DEVICE
    RIG_ENTRY(device_set),
    RIG_ENTRY(device_words),
#endif
#ifdef RIG_FICKLE
    RIG_ENTRY(buffers_read_twice),
    RIG_ENTRY(open_fickle_message),
#endif
    {NULL, NULL},
};

int main(void)
{
    rig_serve();
}
