/* Spoils the first product that the coprocessor is asked for, which is in the self-test at boot. */
#include <call.h>

__typeof__(pqc_hw_polymul) __real_pqc_hw_polymul, __wrap_pqc_hw_polymul;

int __wrap_pqc_hw_polymul(const pqc_ring_info *ring, uint8_t *d, const uint8_t *a, const uint8_t *b,
                          const uint8_t *c)
{
    static bool spoiled;
    int result = __real_pqc_hw_polymul(ring, d, a, b, c);
    d[0] ^= !spoiled;
    spoiled = true;
    return result;
}
