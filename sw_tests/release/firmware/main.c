/* A user's firmware, written to the docs of 0.2.0. It uses every function that they list for one. */
#include <generated/csr.h>
#include <generated/soc.h>
#include <limits.h>
#include <litepqc.h>
#include <litepqc/platform.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"

static uint8_t pk[PQC_MAX_SIGN_PK_BYTES], sk[PQC_MAX_SIGN_SK_BYTES], sig[PQC_MAX_SIGN_SIG_BYTES];
static const uint8_t message[] = "hello", context[] = "log", no_coins[PQC_COINS_BYTES];
static volatile unsigned interrupts;

static void print_digest(const char *name, const uint8_t *data, size_t length)
{
    uint8_t digest[32];
    CHECK(pqc_hash(PQC_SHA3_256, PQC_PATH_AUTO, digest, sizeof digest, data, length) == 0);
    printf("%s=", name);
    for (size_t i = 0; i < sizeof digest; i++)
        printf("%02x", digest[i]);
    putchar('\n');
}

static void hash_to_mu(uint8_t mu[PQC_MU_BYTES])
{
    pqc_hash_context hash;
    uint8_t tr[64], prefix[] = {0, 3};
    CHECK(pqc_hash(PQC_SHAKE256, PQC_PATH_HW, tr, sizeof tr, pk, PQC_MLDSA65_PK_BYTES) == 0);
    CHECK(pqc_hash_begin(&hash, PQC_SHAKE256, PQC_PATH_HW) == 0);
    CHECK(pqc_hash_update(&hash, tr, sizeof tr) == 0);
    CHECK(pqc_hash_update(&hash, prefix, sizeof prefix) == 0);
    CHECK(pqc_hash_update(&hash, context, 3) == 0);
    CHECK(pqc_hash_update(&hash, message, 5) == 0);
    CHECK(pqc_hash_end(&hash, mu, PQC_MU_BYTES) == 0);
    CHECK(pqc_hash_update(&hash, message, 5) == PQC_ERR_USAGE);
}

static void signatures(void)
{
    const pqc_sign_set set = PQC_MLDSA65;
    const pqc_sign_set_info *info = pqc_get_sign_set(set);
    uint8_t seed[PQC_SIGN_SEED_BYTES] = {7}, mu[PQC_MU_BYTES];
    CHECK(PQC_SIGN_SET_FIRST == PQC_MLDSA44 && PQC_SIGN_SET_LAST >= PQC_MLDSA87);
    CHECK(pqc_has_sign_set(set, PQC_PATH_HW) && strcmp(info->name, "mldsa65") == 0);

    CHECK(pqc_sign_keygen_derand(set, PQC_PATH_HW, pk, sk, seed) == 0);
    print_digest("pk", pk, info->pk_bytes);
    print_digest("sk", sk, info->sk_bytes);
    CHECK(pqc_sign_derand(set, PQC_PATH_HW, sig, sk, message, 5, context, 3, no_coins) == 0);
    print_digest("sig", sig, info->sig_bytes);

    hash_to_mu(mu);
    CHECK(pqc_verify_mu(set, PQC_PATH_HW, sig, pk, mu) == 0);
    CHECK(pqc_sign_mu_derand(set, PQC_PATH_HW, sig, sk, mu, no_coins) == 0);
    print_digest("sig_of_mu", sig, info->sig_bytes);
    CHECK(pqc_sign_mu(set, PQC_PATH_AUTO, sig, sk, mu) == 0);
    CHECK(pqc_verify(set, PQC_PATH_AUTO, sig, pk, message, 5, context, 3) == 0);

    CHECK(pqc_sign_keygen(set, PQC_PATH_AUTO, pk, sk) == 0);
    CHECK(pqc_sign(set, PQC_PATH_AUTO, sig, sk, NULL, 0, NULL, 0) == 0);
    CHECK(pqc_verify(set, PQC_PATH_AUTO, sig, pk, NULL, 0, NULL, 0) == 0);
    CHECK(pqc_verify(set, PQC_PATH_AUTO, sig, pk, message, 5, NULL, 0) == PQC_ERR_SIGNATURE);
    CHECK(pqc_sign(set, PQC_PATH_AUTO, sig, sk, NULL, 0, pk, PQC_MAX_CONTEXT_BYTES + 1) == PQC_ERR_LENGTH);
}

static void on_interrupt(void)
{
    interrupts++;
    pqc_isr();
}

static int keep_waiting(void)
{
    return 0;
}

static void machine(void)
{
    uint32_t began = platform_cycles();
    CHECK(platform_interrupts(false) && !platform_interrupts(true));
    platform_attach(PQC_INTERRUPT, on_interrupt);
    CHECK(pqc_use_interrupt(keep_waiting) == 0);
    CHECK(pqc_kem_keygen(PQC_MLKEM512, PQC_PATH_HW, pk, sk) == 0 && interrupts > 0);
    CHECK(pqc_use_interrupt(NULL) == 0);
    CHECK(platform_cycles() - began > 1000 && platform_clock_hz() == CONFIG_CLOCK_FREQUENCY);

    for (int byte; (byte = platform_read()) != '\n';) {
        CHECK(byte != PLATFORM_OVERRUN);
        platform_write((uint8_t)byte);
    }
    platform_write('\n');
    if (platform_readable())
        platform_reboot();
}

static void print_twice(const char *format, ...)
{
    char text[64];
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    printf("again_%s", text);
}

static void c_library(void)
{
    char text[8];
    CHECK(snprintf(text, sizeof text, "%s", "truncated") == 9 && strlen(text) == 7);
    memmove(text + 1, text, 4);
    memset(text, '-', 1);
    memcpy(text + 5, "!", 2);
    CHECK(memcmp(text, "-trun!", 7) == 0 && strncmp(text, "-t?", 2) == 0);
    print_twice("numbers=%lu %d %04x %c %llu\n", UINT32_MAX, INT_MIN, 0xabu, 'z', 1ULL << 40);
    puts("puts=a line");
}

int main(void)
{
    signatures();
    nist_names();
    machine();
    c_library();
    exit(42);
}
