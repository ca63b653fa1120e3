/* A libFuzzer target: any input must leave one closing line a request, and a console that still works.
 *
 * 0xfe is an overrun. 0xff, a count and a byte is that byte 16 times the count, so that short inputs reach
 * the sizes of keys and buffers. */
#include <assert.h>
#include <setjmp.h>
#include <string.h>

#include "commands.h"
#include "frame.h"
#include "platform.h"
#include "terminal.h"

static const char probe[] = "\x03hash alg=shake128 data=00 len=4\n";
static const char digest[] = "digest=0b784469\r\nok cycles=1 path=cpu\r\n";

static const uint8_t *next, *end;
static unsigned repeats;
static uint8_t repeated;
static jmp_buf finished;

static char output[1 << 16];
static size_t written;

int platform_read(void)
{
    written = 0; /* What came before the line's end is prompt and echo. */
    if (!repeats && end - next >= 3 && *next == 0xff) {
        repeats = 16u * next[1];
        repeated = next[2];
        next += 3;
        if (repeated == '\r' || repeated == '\n' || repeated == 3)
            repeats = 1;
    }
    if (repeats) {
        repeats--;
        return repeated;
    }
    if (next == end)
        longjmp(finished, 1);
    uint8_t c = *next++;
    return c == 0xfe ? PLATFORM_OVERRUN : c;
}

void platform_write(uint8_t byte)
{
    assert(written < sizeof output - 1);
    output[written++] = (char)byte;
    output[written] = '\0';
}

void platform_reboot(void)
{
    longjmp(finished, 1);
}

static void check_reply(void)
{
    unsigned lines = 0, closings = 0;
    bool closed = false, failed = false;
    for (const char *line = output + (frame_open && written), *stop; line < output + written;
         line = stop + 2) {
        stop = strstr(line, "\r\n");
        assert(stop);
        for (const char *p = line; p < stop; p++)
            assert((uint8_t)*p >= ' ' && *p != 0x7f);
        failed = !strncmp(line, "error ", 6);
        closed = failed || !strncmp(line, "ok\r", 3) || !strncmp(line, "ok cycles=", 10);
        closings += closed;
        lines += stop > line;
    }
    assert(!lines || (closed && closings == 1 && (!failed || lines == 1)));
}

static void feed(const void *data, size_t size)
{
    next = data;
    end = next + size;
    repeats = 0;
}

static void serve(void)
{
    if (terminal_read_request())
        answer();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool booted;
    if (!booted)
        boot();
    booted = terminal_echo = true;
    forget_keys();

    feed(data, size);
    if (!setjmp(finished)) {
        for (;;) {
            serve();
            check_reply();
        }
    }

    static const char quiet[] = "\x03stats on=0\n";
    feed(quiet, sizeof quiet - 1);
    serve();
    feed(probe, sizeof probe - 1);
    serve();
    assert(strstr(output, digest));
    return 0;
}
