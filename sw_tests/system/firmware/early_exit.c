/* A planted fault: decapsulation on the CPU stops comparing at the first difference. */
#include <stddef.h>
#include <stdint.h>

void __real_pqc_seed_compare(const uint8_t *a, const uint8_t *b, size_t length);

void __wrap_pqc_seed_compare(const uint8_t *a, const uint8_t *b, size_t length)
{
    size_t same = 0;
    while (same + 1 < length && a[same] == b[same])
        same++;
    __real_pqc_seed_compare(a + same, b + same, 1);
}
