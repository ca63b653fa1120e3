/* The verdict of an attempt at a signature, and its hints. */
#ifndef PQC_ATTEMPT_H
#define PQC_ATTEMPT_H

#include "wide.h"

/* The hints are kept as a bit for each coefficient, because those of a rejected attempt are secret: a list
 * would show their places in its addresses. */
typedef struct {
    uint32_t rejected;    /* 0 or 1. */
    uint32_t most, count; /* Of hints. */
    uint32_t next;        /* The polynomial to add or take. */
    uint32_t hints[PQC_MAX_SIGN_ROWS][PQC_WIDE_N / 32];
} pqc_attempt_state;

extern pqc_attempt_state pqc_attempt;

/* These are op_attempt and the op_hints_ operations. */
void pqc_attempt_begin(unsigned most_hints);
void pqc_hints_add(const pqc_wide *a);
void pqc_hints_store(size_t length, uint8_t *data);
void pqc_hints_load(size_t length, const uint8_t *data);
void pqc_hints_take(pqc_wide *d);

#endif
