/* The frame around every operation: one at a time, on a sound machine, leaving nothing behind. */
#ifndef PQC_CALL_H
#define PQC_CALL_H

#include "sets.h"

/* Why a call cannot start at once. All zero in the usual case, so that one load checks them. */
typedef union {
    struct {
        uint8_t busy;
        uint8_t locked_out; /* The self-test failed. */
        uint8_t unchecked;  /* The coprocessor must be reset and identified before it is used. */
    };
    uint32_t any;
} pqc_obstacles;

extern volatile pqc_obstacles pqc_state;

/* Records the cause for pqc_hardware_cause, and returns PQC_ERR_HARDWARE. */
int pqc_hardware_error(const char *cause);

int pqc_enter_slowly(unsigned path);
void pqc_burn_stack(void);

/* Takes the library for one call. Returns the one of `paths` to run on, or an error. */
PQC_INLINE int pqc_enter(pqc_path path, unsigned paths)
{
    unsigned chosen = pqc_choose(path, paths);
    if (__builtin_expect(!chosen || pqc_state.any, 0))
        return pqc_enter_slowly(chosen);
    pqc_state.busy = 1;
    return (int)chosen;
}

/* Whether secrets pass through the CPU on this path. */
PQC_INLINE bool pqc_cpu_sees_secrets(int path)
{
    return path == PQC_PATH_CPU || !(PQC_HW_KECCAK && PQC_HW_DMA);
}

/* Ends a call that entered on `path`, and returns `result`. */
PQC_INLINE int pqc_leave(int path, int result)
{
    if (pqc_cpu_sees_secrets(path))
        pqc_burn_stack();
    pqc_state.busy = 0;
    return result;
}

/* Returns `result`, after zeroing the output if that is an error. */
PQC_INLINE int pqc_deliver(int result, void *output, size_t length)
{
    if (__builtin_expect(result != 0, 0))
        pqc_zero(output, length);
    return result;
}

/* Calls pqc_hw_<name> or pqc_cpu_<name>. `possible` is constant, so an absent back end is never linked. */
#define PQC_ON(path, possible, name, ...)                                                                    \
    (((possible) & PQC_PATH_HW) && (path) == PQC_PATH_HW ? pqc_hw_##name(__VA_ARGS__)                        \
     : ((possible) & PQC_PATH_CPU)                       ? pqc_cpu_##name(__VA_ARGS__)                       \
                                                         : PQC_ERR_UNSUPPORTED)

/* A whole call, given the result of pqc_enter in a variable. */
#define PQC_RUN(entered, possible, ...)                                                                      \
    ((entered) < 0 ? (entered) : pqc_leave(entered, PQC_ON(entered, possible, __VA_ARGS__)))

#endif
