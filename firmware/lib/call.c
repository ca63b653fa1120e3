/* Refusing a call, and the calls that clean up. */
#include "call.h"

#include "cpu/machine.h"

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
        pqc_machine_wipe_all();
    return pqc_init();
}
