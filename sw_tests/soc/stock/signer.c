/* Signs and verifies with ML-DSA-65, and prints a line on each call's outcome. */
#include <generated/csr.h>
#include <litepqc.h>

__asm__(".section .text.start, \"ax\"\n.global _start\n_start: la sp, _stack_top\ntail main\n.text");

static uint8_t pk[PQC_MLDSA65_PK_BYTES], sk[PQC_MLDSA65_SK_BYTES], sig[PQC_MLDSA65_SIG_BYTES], zeros[32];

static void put(char c)
{
    while (uart_txfull_read())
        ;
    uart_rxtx_write((uint8_t)c);
}

static void report(const char *name, int error, const uint8_t *bytes, size_t length)
{
    while (*name)
        put(*name++);
    put(' ');
    for (const char *text = pqc_error_name(error); *text;)
        put(*text++);
    for (size_t i = 0; i < 2 * length; i++)
        put("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    put('\n');
}

int main(void)
{
    static const uint8_t msg[] = {'a', 'b', 'c'};
    report("init", pqc_init(), NULL, 0);
    report("selftest", pqc_selftest(), NULL, 0);
    report("keygen", pqc_sign_keygen_derand(PQC_MLDSA65, PQC_PATH_HW, pk, sk, zeros), NULL, 0);
    report("sign", pqc_sign_derand(PQC_MLDSA65, PQC_PATH_HW, sig, sk, msg, 3, NULL, 0, zeros), sig,
           sizeof sig);
    report("verify", pqc_verify(PQC_MLDSA65, PQC_PATH_HW, sig, pk, msg, 3, NULL, 0), NULL, 0);
    report("shorter", pqc_verify(PQC_MLDSA65, PQC_PATH_HW, sig, pk, msg, 2, NULL, 0), NULL, 0);
    put(0);
    for (;;)
        ;
}
