#include "terminal.h"

#include "platform.h"
#include "reply.h"
#include "request.h"

#define CTRL_C 0x03
#define ESC 0x1b
#define DEL 0x7f

enum escape { PLAIN, AFTER_ESC, INTERMEDIATE, SEQUENCE };

bool terminal_echo = true;

static bool after_cr;

/* Columns of UTF-8 continuation bytes, so that one BS erases one character. Enough for any message. */
static struct {
    uint32_t columns[48];
    unsigned count;
} joined;

static void echo(const char *text)
{
    if (terminal_echo)
        print("%s", text);
}

/* ECMA-48: ESC [ and ESC O run to a byte from '@' on, and other sequences to one from '0' on. */
static enum escape skip(enum escape state, int c)
{
    if (state == SEQUENCE)
        return c < '@' ? SEQUENCE : PLAIN;
    if (state == AFTER_ESC && (c == '[' || c == 'O'))
        return SEQUENCE;
    return c < '0' ? INTERMEDIATE : PLAIN;
}

static void erase(void)
{
    uint32_t length = request_length();
    if (!length)
        return;
    for (length--; joined.count && joined.columns[joined.count - 1] == length; length--)
        joined.count--;
    request_truncate(length);
    echo("\b \b");
}

static void add(uint8_t c)
{
    if ((c & 0xc0) == 0x80 && request_length() &&
        joined.count < sizeof joined.columns / sizeof *joined.columns)
        joined.columns[joined.count++] = request_length();
    request_add(c);
    if (terminal_echo)
        platform_write(c >= ' ' ? c : c == '\t' ? ' ' : '?');
}

static void begin(void)
{
    request_clear();
    joined.count = 0;
    print("pqc> ");
}

bool terminal_read_line(void)
{
    enum escape escape = PLAIN;
    bool intact = true;
    begin();
    for (;;) {
        int c = platform_read();
        bool ends_crlf = after_cr;
        after_cr = false;
        /* First, so that no comparison below sees a digit of a key. */
        if (escape == PLAIN && c != PLATFORM_OVERRUN && request_add_digit((uint8_t)c)) {
            if (terminal_echo)
                platform_write((uint8_t)c);
        } else if (c == PLATFORM_OVERRUN) {
            intact = false;
        } else if (c == '\r' || c == '\n') {
            if (c == '\n' && ends_crlf)
                continue;
            after_cr = c == '\r';
            echo("\n");
            return intact;
        } else if (c == CTRL_C) {
            echo("^C\n");
            begin();
            escape = PLAIN;
            intact = true;
        } else if (c == ESC) {
            escape = AFTER_ESC;
        } else if (c == '\b' || c == DEL) {
            escape = PLAIN;
            erase();
        } else if (escape != PLAIN) {
            escape = skip(escape, c);
        } else {
            add((uint8_t)c);
        }
    }
}
