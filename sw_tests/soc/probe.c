/* An application that shows the platform layer to the tests. It echoes, but for a few command bytes. */
#include <generated/csr.h>
#include <string.h>

#include "platform.h"

static int boots_seen = 7;

static void send(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        platform_write(((const uint8_t *)bytes)[i]);
}

static void send_word(uint32_t word)
{
    send(&word, sizeof word);
}

static void entropy(void)
{
    uint8_t samples[PLATFORM_ENTROPY_BYTES];
    memset(samples, 0xaa, sizeof samples);
    platform_write(platform_entropy(samples));
    platform_write(platform_entropy_failed());
    send(samples, sizeof samples);
}

static void raw_samples(void)
{
    uint8_t samples[6] = {0};
    platform_write(platform_raw_samples(samples, sizeof samples));
    send(samples, sizeof samples);
}

/* Times a walk over more memory than the data cache holds. */
static void measure(void)
{
    platform_measure_begin();
    uint32_t began = platform_cycles();
    for (volatile uint32_t *word = platform_stack_bottom(); word < platform_stack_bottom() + 2000; word++)
        (void)*word;
    uint32_t cycles = platform_cycles() - began;
    platform_measure_end();
    send_word(cycles);
}

/* Reads nothing for a while, as during a long operation. */
static void stall(bool masked, uint32_t cycles)
{
    if (masked)
        platform_measure_begin();
    for (uint32_t began = platform_cycles(); platform_cycles() - began < cycles;) {
    }
    platform_measure_end();
}

/* Copies, moves and fills at every alignment, and sends each result. */
static void strings(void)
{
    static uint32_t words[2][12];
    uint8_t *a = (uint8_t *)words[0], *b = (uint8_t *)words[1];
    for (int i = 0; i < 16; i++) {
        for (int j = 0; j < 48; j++)
            a[j] = j, b[j] = 100 + j;
        memcpy(a + i % 4, b + i / 4, 2 * i + 3);
        memmove(a + i % 4, a + i / 4, 20);
        memset(b + i % 4, 0x100 + i, 2 * i);
        send(words, sizeof words);
    }
}

/* Sends how many words of a variable, and of the unused stack, hold a mark. Then marks them all. */
static void marks(void)
{
    static uint32_t variable[64];
    uint32_t *sp;
    __asm__("mv %0, sp" : "=r"(sp));
    volatile uint32_t *spans[2][2] = {{variable, variable + 64}, {platform_stack_bottom(), sp - 64}};
    for (int i = 0; i < 2; i++) {
        uint32_t count = 0;
        for (volatile uint32_t *word = spans[i][0]; word < spans[i][1]; word++) {
            count += *word == 0x5ec2e75a;
            *word = 0x5ec2e75a;
        }
        send_word(count);
    }
}

int main(void)
{
    platform_write(boots_seen++);
    for (;;) {
        int byte = platform_read();
        switch (byte) {
        case PLATFORM_OVERRUN:
            platform_write('!');
            break;
        case 'E':
            entropy();
            break;
        case 'N':
            raw_samples();
            break;
        case 'M':
            measure();
            break;
        case 'S':
        case 'U':
            stall(byte == 'S', 200000);
            break;
        case 'C':
            strings();
            break;
        case 'K':
            marks();
            break;
        case 'G':
            send_word(pqc_signature_read());
            break;
        case 'T':
            __asm__ volatile("li sp, 1; .word 0");
            break;
        case 'W':
            *(volatile uint32_t *)0x4001c100 = 1;
            break;
        case 'R':
            platform_reboot();
        default:
            platform_write(byte);
        }
    }
}
