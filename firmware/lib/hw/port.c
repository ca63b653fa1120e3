/* The port through which a coprocessor without DMA takes and gives bytes, as little-endian words. */
#include "driver.h"

#if PQC_HW && !PQC_HW_DMA

#include "registers.h"

#include <generated/mem.h>

#define READY PQC_FIELD_MASK(STATUS_PORT_READY)
#define VALID PQC_FIELD_MASK(STATUS_PORT_VALID)
#define PORT (*(volatile uint32_t *)PQC_PORT_BASE)

typedef uint32_t __attribute__((may_alias)) word;

/* Whether the next word of a buffer is whole and aligned. */
PQC_INLINE bool is_word(const uint8_t *data, size_t length)
{
    return length >= 4 && (uintptr_t)data % 4 == 0;
}

void pqc_port_write(const uint8_t *data, size_t length)
{
    for (size_t at = 0; at < length; at += 4) {
        if (at % (4 * PQC_PORT_WORDS) == 0 && !pqc_driver_await(READY, READY))
            return;
        uint32_t value = 0;
        if (is_word(data + at, length - at))
            value = *(const word *)(data + at);
        else
            for (size_t i = 0; i < 4 && at + i < length; i++)
                value |= (uint32_t)data[at + i] << 8 * i;
        PORT = value;
    }
}

void pqc_port_read(uint8_t *data, size_t length)
{
    for (size_t at = 0; at < length && pqc_driver_await(VALID, VALID); at += 4) {
        uint32_t value = PORT;
        if (is_word(data + at, length - at))
            *(word *)(data + at) = value;
        else
            for (size_t i = 0; i < 4 && at + i < length; i++)
                data[at + i] = (uint8_t)(value >> 8 * i);
    }
}

#endif
