/* How firmware tells the simulator that it has ended: it sends this mark, and then one line that says why.
 *
 * The mark is computed, so that a firmware which prints its own memory does not send it by accident.
 */
#ifndef LAST_WORDS_H
#define LAST_WORDS_H

#include <stdint.h>

#define LAST_WORDS_MARK_BYTES 16

/* No two are equal, and none is ASCII. */
static inline uint8_t last_words_mark(unsigned index)
{
    return (uint8_t)(0x80 | (0x79 + 37 * index));
}

#endif
