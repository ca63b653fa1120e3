/* Drives the peripheral in hardware.py, and waits for its interrupt. */
#include <generated/csr.h>
#include <generated/soc.h>
#include <litepqc/platform.h>
#include <stdio.h>

static volatile unsigned interrupts;

static void on_done(void)
{
    blinker_ev_pending_write(1); /* Or the interrupt would come again at once. */
    interrupts++;
}

int main(void)
{
    platform_attach(BLINKER_INTERRUPT, on_done);
    blinker_ev_enable_write(1);

    for (unsigned round = 1; round <= 3; round++) {
        blinker_start_write(round);
        while (interrupts < round) {
        }
        printf("Interrupt %u, after flash %lu\n", interrupts, blinker_flashes_read());
    }
    return 0;
}
