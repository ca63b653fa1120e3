/* The CRC-32 of Ethernet and zlib, computed with no branch or table, because keys pass through here. */
#ifndef CRC_H
#define CRC_H

#include <stdint.h>

/* The CRC of a message with one more byte. That of the empty message is 0.
 *
 * This is long division, eight bits at a time, of a remainder that is the CRC's complement. Bit 31 stands for
 * x^0, so a right shift by k multiplies by x^k, and the shifts in the product are the polynomial's terms. */
static inline uint32_t crc_add(uint32_t crc, uint8_t byte)
{
    uint32_t remainder = ~crc;
    /* The next eight bits of the quotient. Only x^26 is near enough to x^32 to feed back within them. */
    uint32_t q = (remainder ^ byte) << 24;
    q ^= q << 6;
    uint32_t product = q >> 26 ^ q >> 23 ^ q >> 22 ^ q >> 16 ^ q >> 12 ^ q >> 11 ^ q >> 10 ^ q >> 8 ^ q >> 7 ^
                       q >> 5 ^ q >> 4 ^ q >> 2 ^ q >> 1 ^ q;
    return ~(remainder >> 8 ^ product);
}

#endif
