/* What the files of the platform share. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdint.h>

/* Called by start.S. */
_Noreturn void machine_start(void);
void machine_interrupt(void);

/* The two ways in which a program ends. For a user's firmware, ../runtime/program.c replaces both. */
_Noreturn void machine_exception(uint32_t return_address);
_Noreturn void machine_exit(int status);

/* Runs the constructors. */
void machine_construct(void);

void uart_start(void);
void uart_drain(void);

/* For when the program has ended. Unlike an empty loop, it lets the simulator sleep. */
_Noreturn void uart_ignore_input(void);

#endif
