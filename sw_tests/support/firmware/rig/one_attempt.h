/* Included first in a build that gives up on a signature after one attempt, and does not zero a failed call's
 * outputs. It is linked with --wrap=pqc_fail. */
#ifndef __ASSEMBLER__

#include <generated/pqc_build.h>

#undef PQC_MOST_SIGN_ATTEMPTS
#define PQC_MOST_SIGN_ATTEMPTS 1

int __wrap_pqc_fail(int error);

__attribute__((weak)) int __wrap_pqc_fail(int error)
{
    return error;
}

#endif
