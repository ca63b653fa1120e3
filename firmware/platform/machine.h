/* What the files of the platform share. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdint.h>

/* Called by start.S. */
_Noreturn void machine_start(void);
void machine_interrupt(void);

/* A program ends here or in _exit. For a user's firmware, ../runtime/program.c replaces both. */
_Noreturn void machine_exception(uint32_t return_address);

/* Runs the constructors. */
void machine_construct(void);

/* For reports that must work after a crash, and without printf's size. The second adds `value` in hex. */
void machine_say(const char *text);
void machine_report(const char *label, uint32_t value);

void uart_start(void);
void uart_drain(void);

/* For when the program has ended. Unlike an empty loop, it lets the simulator sleep. */
_Noreturn void uart_ignore_input(void);

#endif
