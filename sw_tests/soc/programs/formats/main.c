/* Prints the same on the SoC as with the host's C library. */
#include <stdint.h>
#include <stdio.h>

int main(void)
{
    static const char *const formats[] = {"[%d]",     "[%5i]",  "[%-5d]",   "[%05d]",   "[%+d]",   "[% d]",
                                          "[%+ 06d]", "[%.0d]", "[%8.3d]",  "[%08.3d]", "[%-05d]", "[%u]",
                                          "[%x]",     "[%#X]",  "[%#010x]", "[%o]",     "[%#o]",   "[%hd]",
                                          "[%hhu]",   "[%hhd]", "[%02hhx]"};
    static const int values[] = {0, 7, -1, 200, 40000, INT32_MAX, INT32_MIN};
    for (size_t f = 0; f < sizeof formats / sizeof *formats; f++) {
        int count = 0;
        for (size_t v = 0; v < sizeof values / sizeof *values; v++)
            count += printf(formats[f], values[v]);
        printf(" %d\n", count);
    }
    printf("%d %lld %llu %#llo %lu %zu %c|%3c|%-3c|%%\n", 1, (long long)INT64_MIN, ~0ull, ~0ull, 5ul,
           sizeof(int), 'a', 'b', 'c');
    printf("%s|%6s|%-6s|%.2s|%*s|%*s|%.*s|%p\n", "ab", "cd", "ef", "ghi", 3, "j", -3, "k", -1, "lm",
           (void *)0x1234);
    printf("%.3f %g %e %8.2f\n", 3.14159, 1e-5, 12345.678, -0.5);
    printf("a line\n");
    printf("\n");
    for (size_t size = 0; size < 7; size++) {
        char text[8] = "???????";
        int count = snprintf(text, size, "%s-%d", "ab", 12);
        printf("%d %s %c\n", count, text, text[size]);
    }
}
