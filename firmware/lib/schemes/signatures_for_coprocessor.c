/* ML-DSA, as the pqc_hw_ functions. */
#include "../base/options.h"

#if PQC_SIGNS && PQC_HW_SIGN_SETS

#define FOR_COPROCESSOR

#include "../hw/sign_ops.h"
#include "mldsa_template.h"

#endif
