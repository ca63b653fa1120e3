/* Line editing and echo. */
#ifndef TERMINAL_H
#define TERMINAL_H

#include <stdbool.h>

extern bool terminal_echo;

/* Prompts, and passes input to the request until the line ends. Returns false if bytes of it were lost. */
bool terminal_read_line(void);

#endif
