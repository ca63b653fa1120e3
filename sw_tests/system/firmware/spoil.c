/* Spoils the first product that the library is asked for, which is in the self-test at boot. */
#include <litepqc.h>

__typeof__(pqc_polymul) __real_pqc_polymul, __wrap_pqc_polymul;

int __wrap_pqc_polymul(const pqc_ring *ring, pqc_path path, uint8_t *d, const uint8_t *a, const uint8_t *b,
                       const uint8_t *c)
{
    static bool spoiled;
    int result = __real_pqc_polymul(ring, path, d, a, b, c);
    d[0] ^= !spoiled;
    spoiled = true;
    return result;
}
