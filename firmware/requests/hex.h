/* Hex digits, converted with no branch or table, because keys pass through here. */
#ifndef HEX_H
#define HEX_H

#include <stdint.h>

/* All ones if low <= c <= high, else zero. */
static inline uint32_t within(uint32_t c, uint32_t low, uint32_t high)
{
    return 0u - (((low - 1 - c) & (c - high - 1)) >> 31);
}

/* Nonzero, and the same for all of them, if `c` is a hex digit. */
static inline uint32_t hex_valid(uint32_t c)
{
    return within(c, '0', '9') | within(c | 0x20, 'a', 'f');
}

/* The value of a valid digit. Letters have bit 6 set, and count from 1 in their low bits. */
static inline uint32_t hex_value(uint32_t c)
{
    uint32_t letter = c >> 6;
    return (c & 15) + letter + (letter << 3);
}

static inline uint8_t hex_digit(uint32_t nibble)
{
    return (uint8_t)('0' + nibble + (((9 - nibble) >> 8) & ('a' - '0' - 10)));
}

#endif
