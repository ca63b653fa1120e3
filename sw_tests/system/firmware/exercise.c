/* The console with more requests, for what needs calls of the C API that the console never makes: with warm
 * caches, with interrupts on, at odd addresses, or by the thousand. */
#include <string.h>

#include "commands.h"
#include "operation.h"
#include "platform.h"
#include "reply.h"
#include "schemes.h"
#include "terminal.h"

#define GUARD 0xa5

struct trip {
    pqc_set set;
    const pqc_set_info *info;
    pqc_path path;
    uint8_t *seed, *coins, *sent, *received, *pk, *sk, *ct;
    size_t payload;
    uint8_t *buffers[2];
};

static volatile unsigned interrupts;

void __real_machine_interrupt(void);
void __wrap_machine_interrupt(void)
{
    interrupts++;
    __real_machine_interrupt();
}

/* Takes `size` bytes at `offset` past a word boundary, with guard bytes on both sides. */
static uint8_t *take(uint8_t **next, size_t size, unsigned offset)
{
    uint8_t *start = *next + 4 + offset % 4;
    *next += (size + 12) & ~3u;
    return start;
}

/* Each buffer is `step` bytes further from alignment than the last, starting from `offset`. */
static void lay_out(struct trip *t, unsigned offset, unsigned step)
{
    t->info = pqc_get_set(t->set);
    t->payload = t->info->msg_bytes ? t->info->msg_bytes : PQC_SS_BYTES;
    uint8_t *first = t->buffers[0] = memset(request_buffer(MAX_BYTES), GUARD, MAX_BYTES);
    uint8_t *second = t->buffers[1] = memset(request_buffer(MAX_BYTES), GUARD, MAX_BYTES);
    t->pk = take(&first, t->info->pk_bytes, offset);
    t->ct = take(&first, t->info->ct_bytes, offset += step);
    t->sk = take(&second, t->info->sk_bytes, offset += step);
    t->seed = take(&second, t->info->seed_bytes, offset += step);
    t->coins = take(&second, PQC_COINS_BYTES, offset += step);
    t->sent = take(&second, t->payload, offset += step);
    t->received = take(&second, t->payload, offset + step);
}

/* The inputs of round `number`, each SHAKE128 of the number and a letter. */
static bool derive(const struct trip *t, uint32_t number)
{
    const uint32_t seed[] = {number, 's'}, coins[] = {number, 'c'}, message[] = {number, 'm'};
    return !pqc_hash(PQC_SHAKE128, t->path, t->seed, t->info->seed_bytes, (const uint8_t *)seed, 8) &&
           !pqc_hash(PQC_SHAKE128, t->path, t->coins, PQC_COINS_BYTES, (const uint8_t *)coins, 8) &&
           !pqc_hash(PQC_SHAKE128, t->path, t->sent, t->payload, (const uint8_t *)message, 8);
}

static bool travel(const struct trip *t)
{
    if (t->info->msg_bytes)
        return !pqc_rlwe_keygen_derand(t->set, t->path, t->pk, t->sk, t->seed) &&
               !pqc_rlwe_encrypt_derand(t->set, t->path, t->ct, t->pk, t->sent, t->coins) &&
               !pqc_rlwe_decrypt(t->set, t->path, t->received, t->sk, t->ct);
    return !pqc_kem_keygen_derand(t->set, t->path, t->pk, t->sk, t->seed) &&
           !pqc_kem_encaps_derand(t->set, t->path, t->ct, t->sent, t->pk, t->coins) &&
           !pqc_kem_decaps(t->set, t->path, t->received, t->sk, t->ct);
}

static void report(const struct trip *t)
{
    reply_hex("received", t->received, t->payload);
    reply_hex("sent", t->sent, t->payload);
    reply_hex("ct", t->ct, t->info->ct_bytes);
    reply_hex("sk", t->sk, t->info->sk_bytes);
    reply_hex("pk", t->pk, t->info->pk_bytes);
}

static void warm(const volatile uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += 16)
        (void)bytes[i];
}

/* Rounds 0 to len - 1 in the same buffers, which the CPU reads in between. Counts the bytes written astray.
 */
static bool run_buffers(struct trip *t, const struct value *values)
{
    lay_out(t, (unsigned)values[ARG_N].number, (unsigned)values[ARG_Q].number);
    for (uint32_t round = 0; round < values[ARG_LEN].number; round++) {
        warm(t->pk, t->info->pk_bytes);
        warm(t->ct, t->info->ct_bytes);
        warm(t->sent, t->payload);
        warm(t->received, t->payload);
        if (!derive(t, round) || !travel(t))
            return false;
    }
    report(t);
    memset(t->pk, GUARD, t->info->pk_bytes);
    memset(t->sk, GUARD, t->info->sk_bytes);
    memset(t->ct, GUARD, t->info->ct_bytes);
    memset(t->seed, GUARD, t->info->seed_bytes);
    memset(t->coins, GUARD, PQC_COINS_BYTES);
    memset(t->sent, GUARD, t->payload);
    memset(t->received, GUARD, t->payload);
    unsigned astray = 0;
    for (unsigned i = 0; i < MAX_BYTES; i++)
        astray += (t->buffers[0][i] != GUARD) + (t->buffers[1][i] != GUARD);
    print("astray=%u\n", astray);
    return true;
}

/* Round 0, begun as the first of `len` bytes arrives. Then reads the rest, and sends them back. */
static bool run_interrupted(struct trip *t, const struct value *values)
{
    size_t size = (size_t)values[ARG_LEN].number;
    uint8_t *heard = request_buffer(size);
    lay_out(t, 0, 0);
    if (!derive(t, 0))
        return false;
    print("ready=1\n");
    heard[0] = (uint8_t)platform_read();
    unsigned before = interrupts;
    bool sound = travel(t);
    unsigned during = interrupts - before;
    for (size_t i = 1; i < size; i++)
        heard[i] = (uint8_t)platform_read();
    print("during=%u\nafter=%u\n", during, interrupts - before - during);
    reply_hex("heard", heard, size);
    report(t);
    return sound;
}

/* Rounds n to n + len - 1, listing those that come back wrong. */
static bool run_soak(struct trip *t, const struct value *values)
{
    lay_out(t, 0, 0);
    print("wrong=");
    for (uint32_t i = 0, round = (uint32_t)values[ARG_N].number; i < values[ARG_LEN].number; i++, round++) {
        if (!derive(t, round) || !travel(t))
            return false;
        if (memcmp(t->sent, t->received, t->payload))
            print("%u,", (unsigned)round);
    }
    print("\n");
    reply_hex("received", t->received, t->payload);
    return true;
}

int main(void)
{
    for (;;) {
        if (!terminal_read_request())
            continue;
        const char *name = request_command();
        bool (*run)(struct trip *, const struct value *) = !strcmp(name, "buffers")       ? run_buffers
                                                           : !strcmp(name, "interrupted") ? run_interrupted
                                                           : !strcmp(name, "soak")        ? run_soak
                                                                                          : NULL;
        struct value values[ARG_COUNT];
        struct trip t;
        if (!run)
            answer();
        else if (request_arguments(ARG(SET) | ARG(PATH) | ARG(N) | ARG(Q) | ARG(LEN), ARG(SET), values) &&
                 read_path(values, &t.path) && find_set(values[ARG_SET].word, &t.set))
            run(&t, values) ? reply_ok() : reply_error("hardware: a call failed");
    }
}
