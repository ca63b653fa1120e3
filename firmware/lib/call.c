/* The library's state between calls, and its errors. */
#include "call.h"

#include "cpu/machine.h"
#include "hw/driver.h"

/* More than the CPU back end's deepest calls, with an interrupt's frame below them. */
#ifndef PQC_BURN_BYTES
#define PQC_BURN_BYTES 1024
#endif

volatile pqc_obstacles pqc_state;

static const char *last_cause = "no hardware error has occurred";

int pqc_hardware_error(const char *cause)
{
    last_cause = cause;
    return PQC_ERR_HARDWARE;
}

int pqc_wrong_coprocessor(void)
{
    return pqc_hardware_error("this firmware was built for a different coprocessor");
}

const char *pqc_hardware_cause(void)
{
    return last_cause;
}

const char *pqc_error_name(int error)
{
    static const char *const names[] = {
        [0] = "ok",
        [-PQC_ERR_UNSUPPORTED] = "unsupported",
        [-PQC_ERR_LENGTH] = "length",
        [-PQC_ERR_KEY] = "key",
        [-PQC_ERR_CIPHERTEXT] = "ciphertext",
        [-PQC_ERR_RANGE] = "range",
        [-PQC_ERR_ENTROPY] = "entropy",
        [-PQC_ERR_HARDWARE] = "hardware",
        [-PQC_ERR_BUSY] = "busy",
        [-PQC_ERR_USAGE] = "usage",
    };
    unsigned index = 0u - (unsigned)error;
    return index < PQC_COUNT(names) ? names[index] : "unknown";
}

int pqc_deliver(int result, pqc_output first, pqc_output second)
{
    if (result) {
        pqc_zero(first.data, first.length);
        pqc_zero(second.data, second.length);
    }
    return result;
}

int pqc_refuse(unsigned path, pqc_output first, pqc_output second)
{
    int error = PQC_ERR_BUSY;
    if (!path)
        error = PQC_ERR_UNSUPPORTED;
    else if (path == PQC_PATH_HW && !pqc_is_our_coprocessor())
        error = pqc_wrong_coprocessor();
    else if (pqc_state.locked_out)
        error = PQC_ERR_HARDWARE;
    return pqc_deliver(error, first, second);
}

int pqc_init(void)
{
    if (pqc_state.busy)
        return PQC_ERR_BUSY;
    pqc_state.busy = 1;
    int result = PQC_HW ? pqc_driver_reset() : 0;
    pqc_leave();
    return result;
}

int pqc_wipe(void)
{
    if (PQC_WITH_CPU && !pqc_state.busy)
        pqc_cpu_wipe_all();
    return pqc_init();
}

void pqc_zero(void *data, size_t length)
{
    typedef volatile uint32_t __attribute__((may_alias)) word;
    volatile uint8_t *p = data;
    for (; length && (uintptr_t)p % 4; length--)
        *p++ = 0;
    for (; length >= 16; length -= 16, p += 16) {
        word *words = (word *)p;
        words[0] = 0;
        words[1] = 0;
        words[2] = 0;
        words[3] = 0;
    }
    for (; length; length--)
        *p++ = 0;
}

/* The scratch registers go too, or a later call or interrupt would spill them. */
#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all-gpr")))
#endif
__attribute__((noinline)) void pqc_burn_stack(void)
{
    uint32_t frames[PQC_BURN_BYTES / 4];
    pqc_zero(frames, sizeof frames);
}
