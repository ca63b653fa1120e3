/* The console on standard input and output. Two bytes that UTF-8 never uses are special: 0xfe stands for an
 * overrun, and 0xff is sent straight back, which shows that the console has dealt with all before it. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform.h"

int platform_read(void)
{
    fflush(stdout);
    int c;
    while ((c = getchar()) == 0xff) {
        putchar(c);
        fflush(stdout);
    }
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
