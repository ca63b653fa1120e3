/* The frame around every operation: one at a time, on a sound machine, leaving nothing behind.
 *
 * A public function starts the call with pqc_enter and jumps to a back end, whose op_end finishes it. Neither
 * needs a stack frame on the accelerated path, where each cold instruction costs four cycles.
 */
#ifndef PQC_CALL_H
#define PQC_CALL_H

#include "sets.h"

#if PQC_HW
#include <generated/csr.h>
#endif

/* Why a call cannot start. One load checks both. */
typedef union {
    struct {
        uint8_t busy;
        uint8_t locked_out; /* The self-test failed. */
    };
    uint16_t any;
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
    pqc_state.busy = 1;
    return true;
}

/* The error of a call that could not enter. */
int pqc_refuse(unsigned path, void *first, size_t first_length, void *second, size_t second_length);

PQC_INLINE void pqc_leave(void)
{
    pqc_state.busy = 0;
}

/* Returns `result`, after zeroing the outputs if that is an error. */
int pqc_deliver(int result, void *first, size_t first_length, void *second, size_t second_length);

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
};

extern uint8_t pqc_last_cause;

PQC_INLINE int pqc_hardware_error(unsigned cause)
{
    pqc_last_cause = (uint8_t)cause;
    return PQC_ERR_HARDWARE;
}

/* Zeroes the stack below the caller, where functions that have returned may have left secrets. */
void pqc_burn_stack(void);

/* Calls pqc_hw_<name> or pqc_cpu_<name>. `possible` is constant, so an absent back end is never linked. */
#define PQC_ON(path, possible, name, ...)                                                                    \
    (((possible) & PQC_PATH_HW) && (path) == PQC_PATH_HW ? pqc_hw_##name(__VA_ARGS__)                        \
     : ((possible) & PQC_PATH_CPU)                       ? pqc_cpu_##name(__VA_ARGS__)                       \
                                                         : PQC_ERR_UNSUPPORTED)

#endif
