/* Times the console's reading and writing of hex and checksums, with memory in place of the UART. It takes
 * lines, with or without a frame, and answers each with the cycles to read it, to write its value back, and
 * to decode its digits in the usual way. */
#include <string.h>

#include "frame.h"
#include "platform.h"
#include "reply.h"
#include "request.h"
#include "terminal.h"

int __real_platform_read(void);
void __real_platform_write(uint8_t byte);

static char line[256];
static const char *next;
static bool muted;
static volatile unsigned sink;

int __wrap_platform_read(void)
{
    return *next++;
}

void __wrap_platform_write(uint8_t byte)
{
    if (!muted)
        __real_platform_write(byte);
}

static struct value values[ARG_COUNT];

static void read_line(void)
{
    next = line;
    if (!terminal_read_request())
        platform_reboot();
    request_arguments(ARG(SK), ARG(SK), values);
}

static void write_value(void)
{
    reply_hex("sk", values[ARG_SK].bytes, values[ARG_SK].size);
    frame_finish();
}

/* The planted fault. */
static void branch_on_digits(void)
{
    for (const char *p = line; *p != '\n'; p++) {
        if (*p <= '9')
            continue;
        sink = *p - 'a' + 10;
    }
}

static unsigned cycles(void (*work)(void))
{
    muted = true;
    platform_measure_begin();
    uint32_t start = platform_cycles();
    work();
    uint32_t count = platform_cycles() - start;
    platform_measure_end();
    muted = false;
    return count;
}

int main(void)
{
    for (;;) {
        for (char *p = line; (*p = (char)__real_platform_read()) != '\n'; p++) {
        }
        request_clear();
        unsigned reading = cycles(read_line), writing = cycles(write_value);
        print("%u %u %u\n", reading, writing, cycles(branch_on_digits));
    }
}
