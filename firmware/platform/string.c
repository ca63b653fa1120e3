/* These replace picolibc's, which go a byte at a time, since they are inside the CPU path's counted cycles.
 * Their time depends only on the size and the alignment. */
#include <stdint.h>
#include <string.h>

/* GCC would turn these loops into calls of themselves. */
#define PLAIN_LOOPS __attribute__((optimize("no-tree-loop-distribute-patterns")))

typedef uint32_t __attribute__((may_alias)) word;

PLAIN_LOOPS void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    uint8_t *out = to;
    const uint8_t *in = from, *end = in + size;
    if ((((uintptr_t)out | (uintptr_t)in) & 3) == 0) {
        for (; end - in >= 8; out += 8, in += 8) {
            word low = ((const word *)in)[0], high = ((const word *)in)[1];
            ((word *)out)[0] = low;
            ((word *)out)[1] = high;
        }
    }
    while (in != end)
        *out++ = *in++;
    return to;
}

PLAIN_LOOPS void *memset(void *to, int value, size_t size)
{
    uint8_t *out = to;
    const uint8_t *end = out + size;
    word pattern = (uint8_t)value * 0x01010101u;
    while (out != end && ((uintptr_t)out & 3))
        *out++ = value;
    for (; end - out >= 16; out += 16)
        ((word *)out)[0] = ((word *)out)[1] = ((word *)out)[2] = ((word *)out)[3] = pattern;
    while (out != end)
        *out++ = value;
    return to;
}
