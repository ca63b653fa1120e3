#include "serial.h"

#include <generated/csr.h>
#include <system.h>

#ifdef CSR_SIM_IDLE_ADDR
#define PATIENCE_CYCLES 4000000u /* What the simulator runs in a few seconds. */
#else
#define PATIENCE_CYCLES (2u * CONFIG_CLOCK_FREQUENCY)
#endif

void serial_put(uint8_t byte)
{
    while (uart_txfull_read()) {
    }
    uart_rxtx_write(byte);
}

void serial_print(const char *text)
{
    while (*text)
        serial_put((uint8_t)*text++);
}

void serial_print_number(uint32_t number)
{
    if (number >= 10)
        serial_print_number(number / 10);
    serial_put((uint8_t)('0' + number % 10));
}

bool serial_get(uint8_t *byte)
{
    for (uint32_t began = csrr(mcycle); uart_rxempty_read();) {
        if (csrr(mcycle) - began > PATIENCE_CYCLES)
            return false;
    }
    *byte = (uint8_t)uart_rxtx_read();
    uart_ev_pending_write(1 << CSR_UART_EV_PENDING_RX_OFFSET);
    return true;
}
