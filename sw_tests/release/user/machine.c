/* What the program and the library take from the user's machine. It is linked, and never run. */
#include <string.h>

void machine_put(char c)
{
    (void)c;
}
void machine_on_pqc_interrupt(void (*handler)(void))
{
    handler();
}

void *memmove(void *to, const void *from, size_t length)
{
    volatile char *t = to;
    const char *f = from;
    for (size_t i = 0; i < length; i++) {
        size_t at = (const char *)to < f ? i : length - 1 - i;
        t[at] = f[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t length)
{
    return memmove(to, from, length);
}

void *memset(void *to, int byte, size_t length)
{
    while (length--)
        ((volatile char *)to)[length] = (char)byte;
    return to;
}

int memcmp(const void *a, const void *b, size_t length)
{
    int difference = 0;
    for (size_t i = 0; i < length && !difference; i++)
        difference = ((const unsigned char *)a)[i] - ((const unsigned char *)b)[i];
    return difference;
}
