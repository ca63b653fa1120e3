/* The demo and bench requests, for a person at a terminal. */
#include <string.h>

#include "commands.h"
#include "measure.h"
#include "reply.h"
#include "schemes.h"

#define STEPS 3

/* One round trip on one path, in two of the request's buffers. */
struct trip {
    struct {
        uint8_t pk[PQC_MAX_PK_BYTES], ct[PQC_MAX_CT_BYTES];
        uint8_t sent[PQC_MAX_MSG_BYTES], received[PQC_MAX_MSG_BYTES];
    } *shared;
    uint8_t *sk;
    uint32_t cycles[STEPS];
};

struct inputs {
    uint8_t seed[PQC_MAX_SEED_BYTES], coins[PQC_COINS_BYTES], message[PQC_MAX_MSG_BYTES];
};

static void allocate(struct trip trips[2])
{
    _Static_assert(sizeof *trips->shared <= MAX_BYTES && PQC_MAX_SK_BYTES <= MAX_BYTES,
                   "a buffer is too small");
    for (unsigned i = 0; i < 2; i++) {
        trips[i].shared = (void *)request_buffer(sizeof *trips->shared);
        trips[i].sk = request_buffer(PQC_MAX_SK_BYTES);
    }
}

static int travel(struct trip *t, pqc_set set, pqc_path path, const struct inputs *inputs)
{
    memset(t->shared, 0, sizeof *t->shared);
    memcpy(t->shared->sent, inputs->message, pqc_get_set(set)->msg_bytes);
    int error = scheme_keygen(set, path, t->shared->pk, t->sk, inputs->seed);
    t->cycles[0] = cost.cycles;
    if (!error)
        error = scheme_seal(set, path, t->shared->ct, t->shared->sent, t->shared->pk, inputs->coins);
    t->cycles[1] = cost.cycles;
    if (!error)
        error = scheme_open(set, path, t->shared->received, t->sk, t->shared->ct);
    t->cycles[2] = cost.cycles;
    return error;
}

static void print_heading(void)
{
    print("%-12s%-10s%10s%13s%10s\n", "set", "operation", "CPU", "coprocessor", "speed-up");
}

/* Runs a set on the CPU and, if it can, the coprocessor, checks the results and prints its rows. The values
 * are the user's own or made for show, so they are compared in variable time. */
static bool compare(struct trip trips[2], pqc_set set, const struct inputs *inputs)
{
    static const char names[2][STEPS][8] = {{"keygen", "encrypt", "decrypt"}, {"keygen", "encaps", "decaps"}};
    const pqc_set_info *info = pqc_get_set(set);
    struct trip *cpu = &trips[0], *hw = &trips[1];
    bool accelerated = pqc_has_set(set, PQC_PATH_HW);
    int error = travel(cpu, set, PQC_PATH_CPU, inputs);
    if (!error && accelerated)
        error = travel(hw, set, PQC_PATH_HW, inputs);
    if (error)
        return reply_failure(error);
    if (accelerated &&
        (memcmp(cpu->shared, hw->shared, sizeof *cpu->shared) || memcmp(cpu->sk, hw->sk, info->sk_bytes)))
        return reply_error("hardware: the coprocessor and the CPU disagree on %s", info->name);
    if (info->reliable && memcmp(cpu->shared->sent, cpu->shared->received, PQC_MAX_MSG_BYTES))
        return reply_error("hardware: a round trip of %s came back changed", info->name);

    for (unsigned i = 0; i < STEPS; i++) {
        unsigned slow = cpu->cycles[i], fast = accelerated ? hw->cycles[i] : 0;
        print("%-12s%-10s%10u", info->name, names[!info->msg_bytes][i], slow);
        if (fast)
            print("%13u%7u.%ux\n", fast, slow / fast, slow % fast * 10 / fast);
        else
            print("%13s%10s\n", "-", "-");
    }
    return true;
}

bool run_demo(struct value values[ARG_COUNT])
{
    (void)values;
    struct inputs inputs = {.message = "Hello from LitePQC"};
    struct trip trips[2];
    allocate(trips);
    pqc_set set = DEFAULT_SET;
    if (!pqc_has_set(set, PQC_PATH_HW) && pqc_has_set(PQC_RLWE256, PQC_PATH_HW))
        set = PQC_RLWE256;
    int error = fresh_random((uint8_t *)&inputs, offsetof(struct inputs, message));
    if (error)
        return reply_failure(error);
    print("Encrypting \"%s\" under a new key. Cycles:\n", (const char *)inputs.message);
    print_heading();
    bool passed = compare(trips, set, &inputs);
    pqc_zero(&inputs, offsetof(struct inputs, message));
    if (!passed)
        return false;
    if (memcmp(trips->shared->received, inputs.message, sizeof inputs.message))
        print("The message came back wrong, as happens at times with this set.\n");
    else
        print("Decrypted \"%s\".\n", (const char *)trips->shared->received);
    return reply_ok();
}

bool run_bench(struct value values[ARG_COUNT])
{
    pqc_set first = PQC_SET_FIRST, last = PQC_SET_LAST;
    if (values[ARG_SET].given) {
        if (!find_set(values[ARG_SET].word, &first))
            return false;
        last = first;
    }
    struct inputs inputs;
    for (size_t i = 0; i < sizeof inputs; i++)
        ((uint8_t *)&inputs)[i] = (uint8_t)i;
    struct trip trips[2];
    allocate(trips);
    print_heading();
    for (pqc_set set = first; set <= last; set++)
        if (pqc_has_set(set, PQC_PATH_CPU) && !compare(trips, set, &inputs))
            return false;
    return reply_ok();
}
