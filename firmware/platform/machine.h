/* What the files of the platform share. */
#ifndef MACHINE_H
#define MACHINE_H

/* Called by start.S. */
_Noreturn void machine_start(void);
void machine_interrupt(void);
_Noreturn void machine_exception(void);

void uart_start(void);
void uart_drain(void);

#endif
