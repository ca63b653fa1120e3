/* A user's firmware that makes one access. Its input is a letter for the kind, and then the address. */
#include <generated/csr.h>
#include <litepqc.h>
#include <litepqc/platform.h>

static volatile uint32_t address;
static volatile int ticks;

static void on_timer(void)
{
    timer0_ev_pending_write(1);
    *(volatile uint8_t *)address = 1;
    ticks++;
}

static void store_from_an_interrupt(void)
{
    platform_attach(TIMER0_INTERRUPT, on_timer);
    timer0_load_write(1000);
    timer0_reload_write(1000);
    timer0_en_write(1);
    timer0_ev_pending_write(1);
    timer0_ev_enable_write(1);
    while (ticks < 3) {
    }
    timer0_en_write(0);
}

static void hash(void)
{
    uint8_t digest[32];
    if (pqc_hash(PQC_SHA3_256, PQC_PATH_HW, digest, sizeof digest, (const uint8_t *)address, 64))
        printf("%s, ", pqc_hardware_cause());
}

int main(void)
{
    int kind = platform_read();
    for (int shift = 0; shift < 32; shift += 8)
        address |= (uint32_t)platform_read() << shift;

    if (kind == 'm')
        platform_interrupts(false);
    if (kind == 'l' || kind == 'm')
        (void)*(volatile uint8_t *)address;
    if (kind == 's')
        *(volatile uint8_t *)address = 1;
    if (kind == 'j')
        ((void (*)(void))address)();
    if (kind == 'i')
        store_from_an_interrupt();
    if (kind == 'd')
        hash();
    printf("went on");
    return 0;
}
