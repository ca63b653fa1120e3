/* The console on standard input and output. The byte 0xfe, which UTF-8 never uses, stands for an overrun. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform.h"

int platform_read(void)
{
    fflush(stdout);
    int c = getchar();
    if (c == EOF)
        exit(0);
    return c == 0xfe ? PLATFORM_OVERRUN : c;
}

void platform_write(uint8_t byte)
{
    putchar(byte);
}

void platform_reboot(void)
{
    fflush(stdout);
    execl("/proc/self/exe", "console", NULL);
    abort();
}
