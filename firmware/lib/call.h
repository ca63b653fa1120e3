/* The frame around every operation: one at a time, on a sound machine, leaving nothing behind.
 *
 * A public function starts the call with pqc_enter and jumps to a back end, whose op_end finishes it. Neither
 * needs a stack frame on the accelerated path, where each cold instruction costs four cycles.
 */
#ifndef PQC_CALL_H
#define PQC_CALL_H

#include "sets.h"
#include "stack.h"

#if PQC_HW
#include <generated/csr.h>
#endif

/* Why a call cannot start. One load checks them all. */
typedef union {
    struct {
        uint8_t running;    /* A back end is at work. Its op_end clears this. */
        uint8_t held;       /* The self-test or the generator is at work, also between back ends. */
        uint8_t locked_out; /* The self-test failed. */
    };
    uint16_t busy; /* Running or held. */
    uint32_t any;
} pqc_obstacles;

extern volatile pqc_obstacles pqc_state;

PQC_INLINE bool pqc_is_our_coprocessor(void)
{
#if PQC_HW
    return pqc_signature_read() == PQC_HW_SIGNATURE;
#else
    return false;
#endif
}

/* Takes the library for one call, on the path that pqc_choose gave. */
PQC_INLINE bool pqc_enter(unsigned path)
{
    if (!path || (path == PQC_PATH_HW && !pqc_is_our_coprocessor()) || pqc_state.any)
        return false;
    if (pqc_cpu_computes(path) && !pqc_stack_has_room(PQC_CPU_STACK_BYTES))
        return false;
    pqc_state.running = 1;
    return true;
}

/* Keeps other calls out until pqc_release, however many back ends start and finish meanwhile. */
PQC_INLINE void pqc_hold(void)
{
    pqc_state.held = 1;
    __asm__ volatile("" ::: "memory");
}

PQC_INLINE void pqc_release(void)
{
    __asm__ volatile("" ::: "memory");
    pqc_state.held = 0;
}

/* The error of a call that could not enter. */
int pqc_refuse(unsigned path, void *first, size_t first_length, void *second, size_t second_length);

PQC_INLINE void pqc_leave(void)
{
    pqc_state.running = 0;
}

/* Zeroes the outputs, and returns `error`. */
int pqc_fail(int error, void *first, size_t first_length, void *second, size_t second_length);

/* Returns `result`, after zeroing the outputs if that is an error. */
PQC_INLINE int pqc_deliver(int result, void *first, size_t first_length, void *second, size_t second_length)
{
    return result ? pqc_fail(result, first, first_length, second, second_length) : 0;
}

/* Why a call returned PQC_ERR_HARDWARE. The lower numbers are the values of `status.fault`. */
enum {
    PQC_CAUSE_SIGNATURE = 16,
    PQC_CAUSE_RESET,
    PQC_CAUSE_TIMEOUT,
    PQC_CAUSE_OWN_VALUE,
    PQC_CAUSE_MEMORY,
    PQC_CAUSE_TEST_HASH,
    PQC_CAUSE_TEST_PRODUCT,
    PQC_CAUSE_TEST_SCHEME,
    PQC_CAUSE_TEST_REFUSED,
    PQC_CAUSE_STACK,
};

extern uint8_t pqc_last_cause;

PQC_INLINE int pqc_hardware_error(unsigned cause)
{
    pqc_last_cause = (uint8_t)cause;
    return PQC_ERR_HARDWARE;
}

/* Calls pqc_hw_<name> or pqc_cpu_<name>. `possible` is constant, so an absent back end is never linked. */
#define PQC_ON(path, possible, name, ...)                                                                    \
    (((possible) & PQC_PATH_HW) && (path) == PQC_PATH_HW ? pqc_hw_##name(__VA_ARGS__)                        \
     : ((possible) & PQC_PATH_CPU)                       ? pqc_cpu_##name(__VA_ARGS__)                       \
                                                         : PQC_ERR_UNSUPPORTED)

#endif
