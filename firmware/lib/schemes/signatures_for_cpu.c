/* ML-DSA, as the pqc_cpu_ functions. It is apart from for_cpu.c because its ring has wider coefficients. */
#include "../base/options.h"

#if PQC_SIGNS

#include "../cpu/sign_ops.h"
#include "mldsa_template.h"

#endif
