/* A user's firmware that tries the part of the C environment that its first byte of input names. */
#include <assert.h>
#include <errno.h>
#include <generated/csr.h>
#include <litepqc/platform.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <system.h>

enum { BLOCK = 1000 };

/* Fills the whole heap with ones, and returns how many blocks that took. */
static int exhaust(char **first, char **last)
{
    int count = 0;
    for (char *block; (block = malloc(BLOCK)); count++) {
        *last = memset(block, 0xff, BLOCK);
        *first = count ? *first : block;
    }
    assert(errno == ENOMEM);
    return count;
}

static void heap(void)
{
    char *first = NULL, *last = NULL;
    volatile size_t huge = 0x7ffffff0;
    assert(!malloc(huge) && !malloc(2 * huge));
    int count = exhaust(&first, &last);
    free(first);
    assert(malloc(BLOCK));
    printf("%d %ld\n", count, (long)((char *)__builtin_frame_address(0) - (last + BLOCK)));
}

/* At each depth the heap's last block must be whole. */
__attribute__((noinline)) static int descend(const volatile char *last)
{
    volatile char frame[100] = {0};
    for (int i = 0; i < BLOCK; i += 50)
        assert(last[i] == (char)0xff);
    return last[0] ? descend(last) + frame[0] : 0;
}

static void collide(void)
{
    char *first, *last = NULL;
    exhaust(&first, &last);
    descend(last);
}

static void goodbye(void)
{
    fputs("goodbye\n", stderr);
}

static void standard(void)
{
    int number;
    char word[8];
    assert(scanf("%d %7s", &number, word) == 2 && getchar() == '\n');
    printf("%d %s %.4f\n", number, strchr(word, 'l'), sqrt(strtod("2", NULL) * number));
    atexit(goodbye);
}

static volatile unsigned ticks;

static void tick(void)
{
    timer0_ev_pending_write(1);
    ticks++;
}

static void time_two_ticks(void)
{
    platform_attach(TIMER0_INTERRUPT, tick);
    timer0_load_write(platform_clock_hz() / 1000 - 1);
    timer0_reload_write(platform_clock_hz() / 1000 - 1);
    timer0_en_write(1);
    timer0_ev_pending_write(1);
    timer0_ev_enable_write(1);

    /* The first tick comes before the cycle counter's low word wraps, and the third after. */
    csrw(mcycle, -(platform_clock_hz() / 1000 * 3 / 2));
    while (ticks < 1) {
    }
    uint64_t before = platform_microseconds();
    while (ticks < 3) {
    }
    printf("%llu %llu\n", before, platform_microseconds());
}

int main(void)
{
    switch (getchar()) {
    case 'h':
        heap();
        break;
    case 'c':
        collide();
        break;
    case 's':
        standard();
        break;
    case 't':
        time_two_ticks();
        break;
    }
}
