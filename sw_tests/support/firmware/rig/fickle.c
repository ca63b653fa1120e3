/* Buffers that change between any two reads of a byte, for the rig on the host.
 *
 * The library is compiled with -fsanitize=kernel-address, which calls a function before each load and store
 * and brings no runtime of its own. Those functions are here. Bytes that a call has written stay as they are.
 */
#include "rig.h"

#include <litepqc/mldsa44.h>

#define UNWATCHED __attribute__((no_sanitize("kernel-address")))

enum { UNREAD, READ, STEADY };

static struct {
    uint8_t *data, state[8192];
    size_t length;
} buffers[RIG_ARGUMENTS];

static int count, read_twice, last_read_twice;
static bool in_call;

UNWATCHED static void touch(uintptr_t address, size_t size, bool steadies)
{
    for (int i = 0; in_call && i < count; i++) {
        for (size_t at = address - (uintptr_t)buffers[i].data, left = size; left && at < buffers[i].length;
             at++, left--) {
            uint8_t *state = &buffers[i].state[at];
            if (steadies) {
                *state = STEADY;
            } else if (*state == UNREAD) {
                *state = READ;
            } else if (*state == READ) {
                buffers[i].data[at] ^= 1;
                read_twice |= 1 << i;
            }
        }
    }
}

#define HOOKS(suffix, size, ...)                                                                             \
    UNWATCHED void __asan_load##suffix##_noabort(void *address, ##__VA_ARGS__)                               \
    {                                                                                                        \
        touch((uintptr_t)address, (size_t)size, false);                                                      \
    }                                                                                                        \
    UNWATCHED void __asan_store##suffix##_noabort(void *address, ##__VA_ARGS__)                              \
    {                                                                                                        \
        touch((uintptr_t)address, (size_t)size, true);                                                       \
    }

HOOKS(1, 1)
HOOKS(2, 2)
HOOKS(4, 4)
HOOKS(8, 8)
HOOKS(16, 16)
HOOKS(N, length, intptr_t length)

UNWATCHED void __asan_handle_no_return(void)
{
}

void *__real_memcpy(void *to, const void *from, size_t length);
__typeof__(rig_allocate) __real_rig_allocate;
__typeof__(rig_call) __real_rig_call;

UNWATCHED void *__wrap_memcpy(void *to, const void *from, size_t length)
{
    touch((uintptr_t)from, length, false);
    touch((uintptr_t)to, length, true);
    return __real_memcpy(to, from, length);
}

UNWATCHED uint8_t *__wrap_rig_allocate(size_t length)
{
    if (length > sizeof buffers[0].state)
        __builtin_trap();
    __builtin_memset(buffers[count].state, UNREAD, length);
    buffers[count].length = length;
    return buffers[count++].data = __real_rig_allocate(length);
}

UNWATCHED rig_outcome __wrap_rig_call(rig_function function, const uintptr_t *a)
{
    in_call = true;
    rig_outcome outcome = __real_rig_call(function, a);
    in_call = false;
    last_read_twice = read_twice;
    count = read_twice = 0;
    return outcome;
}

/* A bit for each buffer of the last call, in the order of its arguments. */
int buffers_read_twice(void)
{
    return last_read_twice;
}

/* crypto_sign_open, where only the message changes. */
int open_fickle_message(uint8_t *m, const uint8_t *sm, size_t length, const uint8_t *pk)
{
    touch((uintptr_t)sm, CRYPTO_BYTES, true);
    touch((uintptr_t)pk, CRYPTO_PUBLICKEYBYTES, true);
    return crypto_sign_open(m, &length, sm, length, NULL, 0, pk);
}
