/* Runs the programmer's guide's key exchange on three seeds. */
#include <generated/csr.h>
#include <irq.h>
#include <libbase/uart.h>
#include <litepqc.h>
#include <stdio.h>

int exchange(const uint8_t entropy[32], uint8_t ours[PQC_SS_BYTES], uint8_t theirs[PQC_SS_BYTES]);

static void show(const uint8_t secret[PQC_SS_BYTES])
{
    printf(" ");
    for (int i = 0; i < PQC_SS_BYTES; i++)
        printf("%02x", secret[i]);
}

int main(void)
{
    irq_setmask(0);
    irq_setie(1);
    uart_init();
    for (int k = 1; k <= 3; k++) {
        uint8_t entropy[32] = {k}, ours[PQC_SS_BYTES], theirs[PQC_SS_BYTES];
        printf("exchange %s", pqc_error_name(exchange(entropy, ours, theirs)));
        show(ours);
        show(theirs);
        printf("\n");
    }
    uart_sync();
    sim_finish_finish_write(1);
    return 0;
}
