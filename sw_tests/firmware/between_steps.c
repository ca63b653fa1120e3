/* Calls the library as an interrupt handler might, whenever a back end has just finished a step of a call. */
#include <call.h>
#include <stdio.h>

static bool spoils, interrupting;

static void interrupt(void)
{
    if (interrupting)
        return;
    interrupting = true;
    uint8_t out[32];
    int results[] = {pqc_hash(PQC_SHA3_256, PQC_PATH_AUTO, out, sizeof out, NULL, 0),
                     pqc_random_mix(out, sizeof out), pqc_init(), pqc_wipe(), pqc_selftest()};
    for (size_t i = 0; i < PQC_COUNT(results); i++)
        printf("%s ", pqc_error_name(results[i]));
    interrupting = false;
}

__typeof__(pqc_cpu_hash) __real_pqc_cpu_hash, __wrap_pqc_cpu_hash;
__typeof__(pqc_cpu_polymul) __real_pqc_cpu_polymul, __wrap_pqc_cpu_polymul;

int __wrap_pqc_cpu_hash(const pqc_hash_job *job)
{
    int result = __real_pqc_cpu_hash(job);
    interrupt();
    return result;
}

int __wrap_pqc_cpu_polymul(const pqc_ring_info *ring, uint8_t *d, const uint8_t *a, const uint8_t *b,
                           const uint8_t *c)
{
    int result = __real_pqc_cpu_polymul(ring, d, a, b, c);
    d[0] ^= spoils;
    interrupt();
    return result;
}

int main(void)
{
    static const uint8_t entropy[32];
    spoils = true;
    printf("-> %s\n", pqc_error_name(pqc_selftest()));
    printf("-> %s\n", pqc_error_name(pqc_selftest()));
    spoils = false;
    printf("-> %s\n", pqc_error_name(pqc_selftest()));
    printf("-> %s\n", pqc_error_name(pqc_random_seed(entropy, sizeof entropy)));
}
