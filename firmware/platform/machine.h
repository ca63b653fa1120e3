/* What the files of the platform share. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdint.h>

/* Called by start.S. */
_Noreturn void machine_start(void);
void machine_interrupt(void);

/* A program ends in one of these or in _exit. For a user's firmware, ../runtime/program.c replaces all three.
 */
_Noreturn void machine_end(int status);
_Noreturn void machine_exception(uint32_t return_address);

/* These run the constructors, and the destructors. */
void machine_construct(void);
void __libc_fini_array(void);

/* For reports that must work after a crash, and without printf's size. The second adds `value` in hex. */
void machine_say(const char *text);
void machine_report(const char *label, uint32_t value);

void uart_start(void);
void uart_drain(void);

/* For when the program has ended. Unlike an empty loop, it lets the simulator sleep. */
_Noreturn void uart_ignore_input(void);

#endif
