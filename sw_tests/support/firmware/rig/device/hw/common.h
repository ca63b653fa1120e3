/* Sends LiteX's CSR accessors to device.c. */
#include <stdint.h>

unsigned long csr_read_simple(unsigned long address);
void csr_write_simple(unsigned long value, unsigned long address);
