/* Formatted output, as <stdio.h> describes it. It keeps no state, so it still works after a crash. */
#include <litepqc/platform.h>
#include <stdio.h>
#include <string.h>

/* Where characters go: to the UART, or into the `size` bytes of `text`. */
struct sink {
    bool uart;
    char *text;
    size_t size, count;
};

struct conversion {
    bool left, zeros, alternate;
    const char *plus;     /* What stands before a number that is not negative. */
    int width, precision; /* The precision is negative if there is none. */
    unsigned bytes;       /* The size of an integer. */
};

static void put(struct sink *sink, char c)
{
    if (sink->uart)
        platform_write((uint8_t)c);
    else if (sink->count + 1 < sink->size)
        sink->text[sink->count] = c;
    sink->count++;
}

static void repeat(struct sink *sink, char c, int times)
{
    for (; times > 0; times--)
        put(sink, c);
}

/* Pads a prefix, some zeros and `length` characters to the width. */
static void field(struct sink *sink, const struct conversion *how, const char *prefix, int zeros,
                  const char *text, int length)
{
    int padding = how->width - (int)strlen(prefix) - zeros - length;
    repeat(sink, ' ', how->left ? 0 : padding);
    while (*prefix)
        put(sink, *prefix++);
    repeat(sink, '0', zeros);
    for (int i = 0; i < length; i++)
        put(sink, text[i]);
    repeat(sink, ' ', how->left ? padding : 0);
}

static void integer(struct sink *sink, const struct conversion *how, char kind, uint64_t value)
{
    uint64_t mask = UINT64_MAX >> (64 - 8 * how->bytes);
    const char *prefix = "", *digits = kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned base = kind == 'o' ? 8 : kind == 'x' || kind == 'X' || kind == 'p' ? 16 : 10;
    value &= mask;
    if (kind == 'd' || kind == 'i') {
        bool negative = value > mask >> 1;
        prefix = negative ? "-" : how->plus;
        value = negative ? -value & mask : value;
    } else if (kind == 'p' || (how->alternate && base == 16 && value)) {
        prefix = kind == 'X' ? "0X" : "0x";
    }

    char text[22];
    int length = 0, least = how->precision < 0 ? 1 : how->precision;
    for (; value > UINT32_MAX; value /= base)
        text[sizeof text - ++length] = digits[value % base];
    for (uint32_t rest = (uint32_t)value; rest; rest /= base) /* Many times faster on this CPU. */
        text[sizeof text - ++length] = digits[rest % base];

    if (how->alternate && base == 8 && least <= length)
        least = length + 1;
    int room = how->width - (int)strlen(prefix);
    if (how->zeros && !how->left && how->precision < 0 && least < room)
        least = room;
    field(sink, how, prefix, least > length ? least - length : 0, text + sizeof text - length, length);
}

static void string(struct sink *sink, const struct conversion *how, const char *text)
{
    int length = 0;
    text = text ? text : "(null)";
    while (length != how->precision && text[length])
        length++;
    field(sink, how, "", 0, text, length);
}

static bool skip(const char **format, char c)
{
    bool found = **format == c;
    *format += found;
    return found;
}

static int number(const char **format, va_list *values)
{
    if (skip(format, '*'))
        return va_arg(*values, int);
    int value = 0;
    for (; **format >= '0' && **format <= '9'; ++*format)
        value = 10 * value + **format - '0';
    return value;
}

/* Reads what stands between the % and the conversion's letter. */
static struct conversion parse(const char **format, va_list *values)
{
    struct conversion how = {.plus = "", .bytes = sizeof(int)};
    for (;;) {
        if (skip(format, '-'))
            how.left = true;
        else if (skip(format, '0'))
            how.zeros = true;
        else if (skip(format, '#'))
            how.alternate = true;
        else if (skip(format, '+'))
            how.plus = "+";
        else if (skip(format, ' '))
            how.plus = *how.plus ? how.plus : " ";
        else
            break;
    }
    how.width = number(format, values);
    if (how.width < 0) {
        how.left = true;
        how.width = -how.width;
    }
    how.precision = skip(format, '.') ? number(format, values) : -1;
    if (skip(format, 'h'))
        how.bytes = skip(format, 'h') ? sizeof(char) : sizeof(short);
    else if (skip(format, 'l'))
        how.bytes = skip(format, 'l') ? sizeof(long long) : sizeof(long);
    else if (skip(format, 'j'))
        how.bytes = sizeof(long long);
    else if (skip(format, 'z') || skip(format, 't'))
        how.bytes = sizeof(size_t);
    return how;
}

/* Prints the conversion after a %. False if it is not known, and with it the type of its argument. */
static bool convert(struct sink *sink, const char **format, va_list *values)
{
    struct conversion how = parse(format, values);
    char kind = *(*format)++;
    switch (kind) {
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'p':
        integer(sink, &how, kind, how.bytes == 8 ? va_arg(*values, uint64_t) : va_arg(*values, unsigned));
        return true;
    case 's':
        string(sink, &how, va_arg(*values, const char *));
        return true;
    case 'c':
        field(sink, &how, "", 0, &(char){(char)va_arg(*values, int)}, 1);
        return true;
    case '%':
        put(sink, '%');
        return true;
    default:
        return false;
    }
}

static int print(struct sink *sink, const char *format, va_list given)
{
    va_list values;
    va_copy(values, given);
    for (bool known = true; *format;) {
        const char *next = format + 1;
        if (*format == '%' && known && (known = convert(sink, &next, &values)))
            format = next;
        else
            put(sink, *format++);
    }
    va_end(values);
    return (int)sink->count;
}

int vprintf(const char *format, va_list values)
{
    return print(&(struct sink){.uart = true}, format, values);
}

int vsnprintf(char *text, size_t size, const char *format, va_list values)
{
    struct sink sink = {.text = text, .size = size};
    int count = print(&sink, format, values);
    if (size)
        text[sink.count < size ? sink.count : size - 1] = '\0';
    return count;
}

int printf(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int count = vprintf(format, values);
    va_end(values);
    return count;
}

int snprintf(char *text, size_t size, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int count = vsnprintf(text, size, format, values);
    va_end(values);
    return count;
}

int puts(const char *text)
{
    while (*text)
        platform_write((uint8_t)*text++);
    return putchar('\n');
}

int putchar(int c)
{
    platform_write((uint8_t)c);
    return (uint8_t)c;
}
