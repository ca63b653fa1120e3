#include "stack.h"

/* The scratch registers go too, or a later call or interrupt would spill them. */
PQC_CLEARS_REGISTERS("all-gpr") void pqc_burn_stack(void)
{
    uint32_t frames[PQC_BURN_BYTES / 4];
    pqc_zero(frames, sizeof frames);
}
