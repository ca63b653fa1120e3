/* All that an application sees of the machine. Private to LitePQC.
 *
 * The start-up code calls `int main(void)` with interrupts on. A CPU trap prints one line,
 * "error hardware: CPU trap ...", and reboots. Firmware is freestanding: of the C library there is only
 * <string.h> with memcpy, memmove, memset, memcmp, strlen, strcmp and strncmp.
 */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The console */

/* Returned by platform_read at the place in the input where bytes were lost. */
#define PLATFORM_OVERRUN (-1)

/* Waits for input, and returns the next byte (0 to 255) or PLATFORM_OVERRUN. */
int platform_read(void);

/* Sends one byte, unchanged. */
void platform_write(uint8_t byte);

/* Measuring */

/* The CPU's cycle counter, which wraps. */
uint32_t platform_cycles(void);

/* Masks interrupts and flushes both caches, so that a count of cycles repeats exactly. Does not nest. */
void platform_measure_begin(void);

/* Unmasks interrupts. */
void platform_measure_end(void);

/* The lowest address of the stack, which grows down to it. It is word-aligned. */
uint32_t *platform_stack_bottom(void);

/* Entropy */

/* How many bytes of raw samples seed a generator. They are not uniform, so they must be hashed. */
#define PLATFORM_ENTROPY_BYTES 128

/* Fills `samples` with fresh samples that passed the health tests. Returns false, with `samples` zeroed,
 * if the machine has no source or the source has failed. */
bool platform_entropy(uint8_t samples[PLATFORM_ENTROPY_BYTES]);

/* Whether a health test has failed since reset. The tests run all the time. False if there is no source. */
bool platform_entropy_failed(void);

/* Fills `samples` with consecutive one-bit samples, healthy or not, the earliest in bit 0, for assessing
 * the source. They are never given out again. Returns false if the machine has no source. */
bool platform_raw_samples(uint8_t *samples, size_t size);

/* The machine */

const char *platform_profile(void);
uint32_t platform_clock_hz(void);

/* Has `handler` called on one of the SoC's interrupts, such as PQC_INTERRUPT, and unmasks it. */
void platform_attach(unsigned interrupt, void (*handler)(void));

/* Finishes sending, then resets the whole SoC. Input that has not been read is lost. */
_Noreturn void platform_reboot(void);

#endif
