/* The library's state between calls, and how it cleans up. */
#include "call.h"

#include "cpu/machine.h"
#include "hw/driver.h"

volatile pqc_obstacles pqc_state;

uint8_t pqc_last_cause;

int pqc_fail(int error, void *first, size_t first_length, void *second, size_t second_length)
{
    pqc_zero(first, first_length);
    pqc_zero(second, second_length);
    return error;
}

int pqc_refuse(unsigned path, void *first, size_t first_length, void *second, size_t second_length)
{
    int error = PQC_ERR_BUSY;
    if (!path)
        error = PQC_ERR_UNSUPPORTED;
    else if (path == PQC_PATH_HW && !pqc_is_our_coprocessor())
        error = pqc_hardware_error(PQC_CAUSE_SIGNATURE);
    else if (pqc_state.locked_out)
        error = PQC_ERR_HARDWARE;
    else if (!pqc_state.busy)
        error = pqc_hardware_error(PQC_CAUSE_STACK);
    return pqc_fail(error, first, first_length, second, second_length);
}

int pqc_init(void)
{
    if (pqc_state.busy)
        return PQC_ERR_BUSY;
    pqc_state.running = 1;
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
