/* Counting what one library call costs. */
#ifndef MEASURE_H
#define MEASURE_H

#include <stdbool.h>
#include <stdint.h>

#include "platform.h"

/* The last measured call. `stack` and `permutations` are kept only while `measure_details` is set. */
extern struct cost {
    uint32_t cycles, stack, permutations;
} cost;

extern bool measure_details;

void measure_prepare(void);
void measure_finish(uint32_t cycles);

/* Evaluates `call` from cold caches with interrupts off. A macro, so that little else is inside the count. */
#define MEASURE(result, call)                                                                                \
    do {                                                                                                     \
        measure_prepare();                                                                                   \
        uint32_t start = platform_cycles();                                                                  \
        (result) = (call);                                                                                   \
        measure_finish(platform_cycles() - start);                                                           \
    } while (0)

#endif
