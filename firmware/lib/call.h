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

/* A buffer to zero if the call fails. */
typedef struct {
    void *data;
    size_t length;
} pqc_output;

#define PQC_OUTPUT(data, length) ((pqc_output){data, length})
#define PQC_NO_OUTPUT PQC_OUTPUT(NULL, 0)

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
int pqc_refuse(unsigned path, pqc_output first, pqc_output second);

PQC_INLINE void pqc_leave(void)
{
    pqc_state.busy = 0;
}

/* Returns `result`, after zeroing the outputs if that is an error. */
int pqc_deliver(int result, pqc_output first, pqc_output second);

/* Record the cause for pqc_hardware_cause, and return PQC_ERR_HARDWARE. */
int pqc_hardware_error(const char *cause);
int pqc_wrong_coprocessor(void);

/* Zeroes the stack below the caller, where functions that have returned may have left secrets. */
void pqc_burn_stack(void);

/* Calls pqc_hw_<name> or pqc_cpu_<name>. `possible` is constant, so an absent back end is never linked. */
#define PQC_ON(path, possible, name, ...)                                                                    \
    (((possible) & PQC_PATH_HW) && (path) == PQC_PATH_HW ? pqc_hw_##name(__VA_ARGS__)                        \
     : ((possible) & PQC_PATH_CPU)                       ? pqc_cpu_##name(__VA_ARGS__)                       \
                                                         : PQC_ERR_UNSUPPORTED)

#endif
