#include "measure.h"

#include "cpu/keccak.h"

#define PAINT 0x5ac3a53cu

struct cost cost;
bool measure_details;

#ifdef __riscv

static volatile uint32_t *stack_pointer;

/* Fills the free stack with a pattern. The frame address is the stack pointer of the function that measures.
 */
static inline void paint_stack(void *frame)
{
    volatile uint32_t *p = platform_stack_bottom(), *end;
    __asm__ volatile("mv %0, sp" : "=r"(end));
    while (p < end)
        *p++ = PAINT;
    stack_pointer = frame;
}

static uint32_t stack_used(void)
{
    volatile const uint32_t *p = platform_stack_bottom();
    while (p < stack_pointer && *p == PAINT)
        p++;
    return (uint32_t)(stack_pointer - p) * sizeof *p;
}

#else /* A hosted C program may not touch the free stack. */
#define paint_stack(frame) (void)0
#define stack_used() 0
#endif

void measure_prepare(void)
{
    if (measure_details) {
        paint_stack(__builtin_frame_address(0));
        cost.permutations = pqc_keccak_count;
    }
    platform_measure_begin();
}

void measure_finish(uint32_t cycles)
{
    cost.cycles = cycles;
    if (measure_details) {
        cost.stack = stack_used();
        cost.permutations = pqc_keccak_count - cost.permutations;
    }
    platform_measure_end();
}
