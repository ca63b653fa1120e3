/* What the files of the platform share. */
#ifndef MACHINE_H
#define MACHINE_H

/* Called by start.S. */
_Noreturn void machine_start(void);
void machine_interrupt(void);
_Noreturn void machine_exception(void);

void uart_start(void);
void uart_drain(void);

/* For when main has returned. Unlike an empty loop, it lets the simulator sleep. */
_Noreturn void uart_ignore_input(void);

#endif
