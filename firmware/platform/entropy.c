/* The driver of the entropy source, whose health tests are in the gateware. */
#include <generated/csr.h>
#include <string.h>

#include "platform.h"

#define VALID (1 << CSR_ENTROPY_STATUS_VALID_OFFSET)
#define STARTED (1 << CSR_ENTROPY_STATUS_STARTED_OFFSET)
#define FAILED (1 << CSR_ENTROPY_STATUS_FAILED_OFFSET)

/* Waits for a status bit, for twice as long as the start-up test takes. */
static bool await(uint32_t bit)
{
    uint32_t began = platform_cycles();
    while (!(entropy_status_read() & bit)) {
        if (platform_cycles() - began > 2 * ENTROPY_WINDOW_CYCLES)
            return false;
    }
    return true;
}

bool platform_raw_samples(uint8_t *samples, size_t size)
{
    uint32_t word = 0;
    for (size_t i = 0; i < size; i++, word >>= 8) {
        if (i % 4 == 0) {
            if (!await(VALID))
                return false;
            word = entropy_data_read();
        }
        samples[i] = word;
    }
    return true;
}

bool platform_entropy_failed(void)
{
    return entropy_status_read() & FAILED;
}

bool platform_entropy(uint8_t samples[PLATFORM_ENTROPY_BYTES])
{
    if (await(STARTED) && platform_raw_samples(samples, PLATFORM_ENTROPY_BYTES) && !platform_entropy_failed())
        return true;
    memset(samples, 0, PLATFORM_ENTROPY_BYTES);
    return false;
}
