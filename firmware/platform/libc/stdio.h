/* The part of <stdio.h> that a user's firmware has. Output goes to the UART unchanged, LF included.
 *
 * A format has C's flags, widths, precisions and lengths, and the conversions d i u o x X c s p %. There is
 * no floating point: from a conversion that is not known, the rest of the format is printed as it stands. The
 * time that printing takes depends on the values.
 */
#ifndef PLATFORM_STDIO_H
#define PLATFORM_STDIO_H

#include <stdarg.h>
#include <stddef.h>

__attribute__((format(printf, 1, 2))) int printf(const char *format, ...);
__attribute__((format(printf, 3, 4))) int snprintf(char *text, size_t size, const char *format, ...);
int vprintf(const char *format, va_list values);
int vsnprintf(char *text, size_t size, const char *format, va_list values);
int puts(const char *text);
int putchar(int c);

#endif
