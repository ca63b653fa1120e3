/* The CPU back end's slots, in static memory that is zero between calls, and the operations that code them.
 */
#ifndef PQC_CPU_MACHINE_H
#define PQC_CPU_MACHINE_H

#include "../base/flags.h"
#include "arithmetic.h"

typedef struct {
    const pqc_cpu_ring *ring;
    uint16_t *slots; /* NULL in a call that uses none, so that firmware that only hashes links no slots. */
    size_t used;     /* Coefficients from there on that may not be zero. */
    uint32_t flags;  /* BAD_INPUT and BAD_CIPHERTEXT. */
} pqc_cpu_machine;

extern pqc_cpu_machine pqc_machine;

/* Lays the slots out for a ring. */
void pqc_machine_start(const pqc_cpu_ring *ring);

uint16_t *pqc_machine_slot(unsigned index);

/* These are op_load, op_store, op_compare and op_copy. */
void pqc_machine_load(unsigned d, unsigned coding, unsigned flags, unsigned absorb, const uint8_t *data);
void pqc_machine_store(unsigned a, unsigned coding, unsigned absorb, uint8_t *data);
void pqc_machine_compare(unsigned a, unsigned coding, const uint8_t *data);
const uint8_t *pqc_machine_copy(unsigned first, size_t length, const uint8_t *data);

/* op_sync. */
int pqc_machine_result(int invalid);

/* The same, and zeroes the sponge and the slots that this call used. */
int pqc_machine_end(int invalid);

void pqc_machine_wipe_all(void);

#endif
