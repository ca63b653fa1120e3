/* A user's firmware that ends in the way that its first byte of input names. */
#include <assert.h>
#include <generated/csr.h>
#include <limits.h>
#include <litepqc.h>
#include <litepqc/platform.h>
#include <stdlib.h>
#include <string.h>

static volatile int one = 1;
static void *volatile nothing;

__attribute__((noinline)) static int descend(int depth)
{
    volatile int local = depth;
    return one ? descend(depth + 1) + local : 0;
}

__attribute__((noinline)) static int large_frame(void)
{
    volatile char large[120 * 1024];
    for (size_t i = 0; i < sizeof large; i++)
        large[i] = 0;
    return large[one];
}

__attribute__((noinline)) static int long_array(size_t length)
{
    volatile char array[length];
    for (size_t i = 0; i < length; i++)
        array[i] = 7;
    return array[one];
}

static volatile int interrupts;

static void on_coprocessor(void)
{
    pqc_isr();
    interrupts++;
}

static int keep_waiting(void)
{
    return 0;
}

static int hash_by_interrupt(void)
{
    static uint8_t data[2000], digest[32];
    platform_attach(PQC_INTERRUPT, on_coprocessor);
    bool were_on = platform_interrupts(false), still_on = platform_interrupts(true);
    return !were_on || still_on || pqc_use_interrupt(keep_waiting) ||
           pqc_hash(PQC_SHA3_256, PQC_PATH_HW, digest, sizeof digest, data, sizeof data) || !interrupts;
}

static int print_key(void)
{
    static uint8_t pk[PQC_MLKEM512_PK_BYTES], sk[PQC_MLKEM512_SK_BYTES];
    int error = pqc_kem_keygen(PQC_MLKEM512, PQC_PATH_AUTO, pk, sk);
    for (int i = 0; i < 16; i++)
        printf("%02x", sk[i]);
    return -error;
}

__attribute__((noinline)) static void hang(void)
{
    platform_interrupts(false);
    platform_write('!');
    while (platform_cycles() || one) /* Here. */
        ;
}

int main(void)
{
    switch (platform_read()) {
    case 'r':
        return 42;
    case 'n':
        return PQC_ERR_KEY;
    case 'x':
        exit(CHAR_BIT);
    case 'e':
        for (;;)
            platform_write((uint8_t)platform_read());
    case 'p':
        return platform_readable() + 2 * (platform_read() == '!') + 4 * !platform_readable();
    case 'i':
        return hash_by_interrupt();
    case 'k':
        return print_key();
    case 'a':
        return long_array(1000 * one);
    case 'A':
        return long_array(120000 * one);
    case 'H':
        hang();
        break;
    case 'S':
        assert(one == 2);
        break;
    case 'B':
        abort();
    case 'D':
        return descend(0);
    case 'F':
        return large_frame();
    case 'I':
        __asm__ volatile("li sp, 1; .word 0");
        break;
    case 'M':
        return *(volatile int *)((uintptr_t)&one + one);
    case 'N':
        *(volatile int *)nothing = 1;
        break;
    }
}
