/* Puts buffers in each kind of memory that the SoC has, and prints a line on each call's outcome. */
#include <generated/csr.h>
#include <generated/mem.h>
#include <litepqc.h>

__asm__(".section .text.start, \"ax\"\n.global _start\n_start: la sp, _stack_top\ntail main\n.text");

#define UNMAPPED 0x20000000

struct exchange {
    uint8_t pk[PQC_MLKEM768_PK_BYTES], sk[PQC_MLKEM768_SK_BYTES], ct[PQC_MLKEM768_CT_BYTES];
    uint8_t seed[PQC_MLKEM768_SEED_BYTES], coins[PQC_COINS_BYTES], sent[PQC_SS_BYTES], received[PQC_SS_BYTES];
};

static void put(char c)
{
    while (uart_txfull_read())
        ;
    uart_rxtx_write((uint8_t)c);
}

static void print(const char *text)
{
    while (*text)
        put(*text++);
}

static void report(const char *name, const char *suffix, int error, const uint8_t *bytes, size_t length)
{
    print(name);
    print(suffix);
    put(' ');
    print(error ? pqc_hardware_cause() : "ok");
    for (size_t i = 0; !error && i < 2 * length; i++)
        put("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    put('\n');
}

/* The second round finds the first one's bytes in any cache that keeps them. */
static void exchanges(const char *name, struct exchange *m)
{
    for (uint8_t round = 1; round <= 2; round++) {
        pqc_zero(m->seed, sizeof m->seed + sizeof m->coins);
        m->seed[0] = round;
        m->coins[0] = round + 1;
        int error = pqc_kem_keygen_derand(PQC_MLKEM768, PQC_PATH_HW, m->pk, m->sk, m->seed);
        if (!error)
            error = pqc_kem_encaps_derand(PQC_MLKEM768, PQC_PATH_HW, m->ct, m->sent, m->pk, m->coins);
        if (!error)
            error = pqc_kem_decaps(PQC_MLKEM768, PQC_PATH_HW, m->received, m->sk, m->ct);
        report(name, round == 1 ? "-1" : "-2", error, m->sent, 2 * PQC_SS_BYTES);
    }
    report(name, "-check", pqc_check_memory(m, 300), NULL, 0);
}

static void hash(const char *name, uintptr_t address, size_t length)
{
    uint8_t digest[32];
    int error = pqc_hash(PQC_SHA3_256, PQC_PATH_HW, digest, sizeof digest, (const uint8_t *)address, length);
    report(name, "", error, digest, sizeof digest);
}

#ifdef CSR_PQC_ENTROPY_BASE
static void new_key(const char *name, struct exchange *m)
{
    m->sk[0] = m->sk[1] = 1;
    int error = pqc_kem_keygen(PQC_MLKEM768, PQC_PATH_HW, m->pk, m->sk);
    if (error == PQC_ERR_ENTROPY && !m->sk[0] && !m->sk[1]) {
        print(name);
        print(" entropy, and no key\n");
    } else {
        report(name, "", error, m->sk, 16);
    }
}

static void entropy(struct exchange *m)
{
    pqc_noise_silent_write(1);
    new_key("missing", m);
    pqc_noise_silent_write(0);
    new_key("first", m);
    pqc_noise_silent_write(1);
    new_key("second", m);

    /* A fault loses the generator's key, and no seed of the caller's then stands in for the source. */
    if (pqc_random((uint8_t *)(ROM_BASE + 64), 4) == PQC_ERR_HARDWARE && !pqc_random_seed(m->coins, 32))
        new_key("lost", m);
    pqc_noise_silent_write(0);
    new_key("again", m);

    pqc_noise_stuck_write(1);
    for (volatile int i = 0; i < 1000; i++)
        ;
    new_key("stuck", m);
    pqc_noise_stuck_write(0);
    new_key("healed", m);
}
#endif

int main(void)
{
    static struct exchange in_sram;
    report("init", "", pqc_init(), NULL, 0);
#ifdef CSR_PQC_ENTROPY_BASE
    entropy(&in_sram);
#endif
    exchanges("sram", &in_sram);
    exchanges("main", (struct exchange *)(MAIN_RAM_BASE + 0xf01));

    hash("unmapped", UNMAPPED, 64);
    hash("past-the-end", MAIN_RAM_BASE + MAIN_RAM_SIZE - 63, 64);
    report("rom", "", pqc_check_memory((void *)(ROM_BASE + 64), 64), NULL, 0);
#ifdef DEAD_BASE
    hash("dead", DEAD_BASE, 4);
#endif
#ifdef SLOW_BASE
    hash("slow", SLOW_BASE, 4);
#endif
    report("selftest", "", pqc_selftest(), NULL, 0);
    put(0);
    for (;;)
        ;
}
