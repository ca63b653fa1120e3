/* The rig on the SoC, over the UART. It counts cycles as the benchmark does, and keeps what a call left on
 * the stack. */
#include "rig.h"

#include <generated/csr.h>
#include <generated/soc.h>
#include <irq.h>
#include <platform.h>
#include <string.h>

#define WATCHED_WORDS 512
#define PAINT 0x5a5a5a5au

static _Alignas(32) uint8_t arena[20 * 1024];
static size_t arena_used;
static uint32_t left_on_stack[WATCHED_WORDS];
static bool measuring = true;

uint8_t rig_read(void)
{
    return (uint8_t)platform_read();
}

void rig_write(uint8_t byte)
{
    platform_write(byte);
}

uint8_t *rig_allocate(size_t length)
{
    uint8_t *block = arena + arena_used;
    arena_used += (length + 7) & ~7u;
    return block;
}

void rig_release_all(void)
{
    arena_used = 0;
}

void rig_mark(const void *data, size_t length, bool secret)
{
    (void)data, (void)length, (void)secret;
}

rig_outcome rig_call(rig_function function, const uintptr_t *a)
{
    volatile uint32_t *watched;
    __asm__("mv %0, sp" : "=r"(watched));
    watched -= WATCHED_WORDS;
    bool measured = measuring, looks_back = a[0] == (uintptr_t)left_on_stack;

    irq_setie(0);
    for (int i = 0; i < WATCHED_WORDS; i++)
        watched[i] = PAINT;
    if (measured)
        platform_measure_begin();
    else
        irq_setie(1);
    uint32_t start = platform_cycles();
    rig_outcome outcome = {.result = function(a[0], a[1], a[2], a[3], a[4], a[5], a[6])};
    outcome.cycles = platform_cycles() - start;
    irq_setie(0);
    for (int i = WATCHED_WORDS; !looks_back && i-- > 0;) {
        left_on_stack[i] = watched[i];
        if (left_on_stack[i] != PAINT)
            outcome.stack = 4 * (WATCHED_WORDS - i);
    }
    platform_measure_end();
    return outcome;
}

/* With 0, calls run as in an application: interrupts on, and caches as they are. */
static int measure(int on)
{
    measuring = on;
    return 0;
}

static int peek(uint8_t *out, const uint8_t *address, size_t length)
{
    memcpy(out, address, length);
    return 0;
}

static int stack_image(void)
{
    return (int)left_on_stack;
}

static volatile int interrupts, result_in_handler;
static int waits_allowed;

static void handler(void)
{
    pqc_isr();
    uint8_t digest[32];
    result_in_handler = pqc_hash(PQC_SHA3_256, PQC_PATH_AUTO, digest, sizeof digest, NULL, 0);
    interrupts++;
}

/* Returns only once an interrupt has come, as a semaphore would. */
static int wait(void)
{
    static int seen;
    for (int spins = 0; waits_allowed && spins < 100000; spins++) {
        if (seen != interrupts) {
            seen++;
            return 0;
        }
    }
    return 1;
}

static int use_interrupt(int on, int patient)
{
    waits_allowed = patient;
    platform_attach(PQC_INTERRUPT, handler);
    return pqc_use_interrupt(on ? wait : NULL);
}

static int interrupt_count(void)
{
    return interrupts;
}

static int handler_result(void)
{
    return result_in_handler;
}

const rig_entry rig_extras[] = {
    RIG_ENTRY(measure),         RIG_ENTRY(peek),           RIG_ENTRY(stack_image), RIG_ENTRY(use_interrupt),
    RIG_ENTRY(interrupt_count), RIG_ENTRY(handler_result), {NULL, NULL},
};

int main(void)
{
    rig_serve();
}
