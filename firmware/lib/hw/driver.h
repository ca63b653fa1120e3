/* The coprocessor's driver: waiting, faults, and the port of a build without DMA. It knows no scheme. */
#ifndef PQC_DRIVER_H
#define PQC_DRIVER_H

#include "../base/state.h"

#if PQC_HW
#include <generated/csr.h>
#endif

PQC_INLINE bool pqc_is_our_coprocessor(void)
{
#if PQC_HW
    return pqc_signature_read() == PQC_HW_SIGNATURE;
#else
    return false;
#endif
}

/* Checks the signature, drops all commands and wipes. */
int pqc_driver_reset(void);

/* op_sync and the end of op_end, of base/ops.h. After an error the coprocessor has been reset. */
int pqc_driver_sync(int invalid);
int pqc_driver_end(int invalid, void *first, size_t first_length, void *second, size_t second_length);

/* These return early once the coprocessor has stopped or has timed out, which pqc_driver_sync reports. */

/* Waits until the queue holds at most `level` words, and returns whether it does. */
bool pqc_driver_drain(unsigned level);

/* Waits until at most `pending` of the checks issued are unfinished, and returns whether they are. Whoever
 * issues one counts it; a wipe sets the coprocessor's count to 0, so each call begins with none. */
extern uint8_t pqc_checks_issued;
bool pqc_driver_await_checks(unsigned pending);

/* Waits until all commands are done and the CPU can read what they wrote. */
void pqc_driver_settle(void);

/* Moves the bytes of the last command through the port. */
void pqc_port_write(const uint8_t *data, size_t length);
void pqc_port_read(uint8_t *data, size_t length);

#endif
