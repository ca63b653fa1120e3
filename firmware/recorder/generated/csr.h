/* Stands in for LiteX's header, so that recorder.c gets the commands. */
#include <stdint.h>

void pqc_command_write(uint32_t word);
uint32_t pqc_signature_read(void);
