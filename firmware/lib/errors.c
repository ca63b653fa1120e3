/* Errors in words. A firmware that prints none links none of these. */
#include "base/state.h"

#include <generated/pqc_commands.h>

const char *pqc_error_name(int error)
{
    static const char *const names[] = {
        [0] = "ok",
        [-PQC_ERR_UNSUPPORTED] = "unsupported",
        [-PQC_ERR_LENGTH] = "length",
        [-PQC_ERR_KEY] = "key",
        [-PQC_ERR_CIPHERTEXT] = "ciphertext",
        [-PQC_ERR_RANGE] = "range",
        [-PQC_ERR_ENTROPY] = "entropy",
        [-PQC_ERR_HARDWARE] = "hardware",
        [-PQC_ERR_BUSY] = "busy",
        [-PQC_ERR_USAGE] = "usage",
        [-PQC_ERR_SIGNATURE] = "signature",
    };
    unsigned index = 0u - (unsigned)error;
    return index < PQC_COUNT(names) ? names[index] : "unknown";
}

const char *pqc_hardware_cause(void)
{
    static const char *const faults[PQC_CAUSE_SIGNATURE] = PQC_FAULT_TEXTS;
    switch (pqc_last_cause) {
    case PQC_FAULT_NONE:
        return "no hardware error has occurred";
    case PQC_CAUSE_SIGNATURE:
        return "this firmware was built for a different coprocessor";
    case PQC_CAUSE_RESET:
        return "the coprocessor does not come out of reset";
    case PQC_CAUSE_TIMEOUT:
        return "the coprocessor did not finish in time";
    case PQC_CAUSE_OWN_VALUE:
        return "the coprocessor refused a value of its own making";
    case PQC_CAUSE_MEMORY:
        return "the CPU and the coprocessor see different bytes in this memory";
    case PQC_CAUSE_TEST_HASH:
        return "the self-test got a wrong hash";
    case PQC_CAUSE_TEST_PRODUCT:
        return "the self-test got a wrong product";
    case PQC_CAUSE_TEST_SCHEME:
        return "the self-test got a wrong key, ciphertext or secret";
#if PQC_SIGNS
    case PQC_CAUSE_TEST_SIGNING:
        return "the self-test got a wrong signature, or had one accepted";
#endif
    case PQC_CAUSE_TEST_REFUSED:
        return "the self-test had a valid input refused";
    case PQC_CAUSE_STACK:
        return "too little stack is left for this call";
    default:
        return faults[pqc_last_cause] ? faults[pqc_last_cause] : "an unknown coprocessor fault";
    }
}
