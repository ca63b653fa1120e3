/* A coprocessor that computes nothing: it records commands, and shows the status that a test sets. */
#include <generated/csr.h>
#include <generated/pqc_build.h>
#include <string.h>

static uint32_t words[512], count;
static uint32_t status_now, status_later, signature_now = PQC_HW_SIGNATURE;

unsigned long csr_read_simple(unsigned long address)
{
    return address == CSR_PQC_SIGNATURE_ADDR ? signature_now
           : address == CSR_PQC_STATUS_ADDR  ? status_now
                                             : 0;
}

void csr_write_simple(unsigned long value, unsigned long address)
{
    if (address == CSR_PQC_COMMAND_ADDR && count < sizeof words / sizeof *words)
        words[count++] = (uint32_t)value;
    if (address == CSR_PQC_CONTROL_ADDR && value >> CSR_PQC_CONTROL_RESET_OFFSET & 1)
        status_now = status_later;
}

int device_set(uint32_t status, uint32_t status_after_reset, uint32_t signature)
{
    status_now = status;
    status_later = status_after_reset;
    signature_now = signature;
    count = 0;
    return 0;
}

int device_words(uint32_t *out)
{
    memcpy(out, words, sizeof words);
    return (int)count;
}
