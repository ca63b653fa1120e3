/* The part of <stdlib.h> that a user's firmware has. There is no heap. */
#ifndef PLATFORM_STDLIB_H
#define PLATFORM_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

/* As if main had returned `status`: the destructors run, and the program ends. */
_Noreturn void exit(int status);

#endif
