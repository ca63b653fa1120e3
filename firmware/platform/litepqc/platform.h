/* The machine, as firmware on LitePQC's own SoC sees it.
 *
 * Constructors and `int main(void)` start with interrupts on, pqc_init done and the generator seeded. The
 * C library is picolibc, whose standard streams are the UART.
 */
#ifndef LITEPQC_PLATFORM_H
#define LITEPQC_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The UART ---- */

/* Returned by platform_read at the place in the input where bytes were lost. */
#define PLATFORM_OVERRUN (-1)

/* Waits for input, and returns the next byte (0 to 255) or PLATFORM_OVERRUN. */
int platform_read(void);

/* Whether platform_read would return at once. */
bool platform_readable(void);

/* Sends one byte, unchanged. */
void platform_write(uint8_t byte);

/* ---- Time ---- */

/* The CPU's cycle counter, which wraps. */
uint32_t platform_cycles(void);

/* The time since the last reset. It does not wrap, and needs no interrupt. */
uint64_t platform_microseconds(void);

uint32_t platform_clock_hz(void);

/* ---- Interrupts and reset ---- */

/* Has `handler` called on one of the SoC's interrupts, and unmasks it. <generated/soc.h> has their numbers,
 * PQC_INTERRUPT and TIMER0_INTERRUPT. A number that the SoC lacks ends the program. */
void platform_attach(unsigned interrupt, void (*handler)(void));

/* Turns all interrupts on or off, and returns whether they were on. */
bool platform_interrupts(bool on);

/* Finishes sending, then resets the whole SoC. Input that has not been read is lost. */
__attribute__((noreturn)) void platform_reboot(void);

#ifdef __cplusplus
}
#endif

#endif
