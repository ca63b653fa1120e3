/* Makes the firmware expect another coprocessor. */
#include <generated/pqc_build.h>

#undef PQC_HW_SIGNATURE
#define PQC_HW_SIGNATURE 1u
