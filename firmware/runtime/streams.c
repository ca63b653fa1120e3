/* picolibc's standard streams. They are the UART, with no buffer and no translation of line ends. */
#include <litepqc/platform.h>
#include <stdio.h>

static int put(char c, FILE *stream)
{
    (void)stream;
    platform_write((uint8_t)c);
    return (uint8_t)c;
}

static int get(FILE *stream)
{
    (void)stream;
    int byte = platform_read();
    return byte == PLATFORM_OVERRUN ? _FDEV_ERR : byte;
}

static FILE uart = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);

/* Weak, so that a firmware may send them elsewhere. */
__attribute__((weak)) FILE *const stdin = &uart;
__attribute__((weak)) FILE *const stdout = &uart;
__attribute__((weak)) FILE *const stderr = &uart;
