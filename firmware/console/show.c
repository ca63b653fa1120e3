/* The demo and bench requests, for a person at a terminal. */
#include <string.h>

#include "commands.h"
#include "measure.h"
#include "reply.h"
#include "schemes.h"

#define STEPS 3
#define NAME_COLUMNS (PQC_LONGEST_NAME + 2)

enum { CPU, HW };

struct inputs {
    uint8_t seed[PQC_MAX_SEED_BYTES], coins[PQC_COINS_BYTES], message[PQC_MAX_MSG_BYTES];
};

/* One round trip on both paths. Each step runs on one and then the other, so that four buffers are
 * enough: those that took the coprocessor's keys then take the two ciphertexts. */
struct trip {
    uint8_t *pk[2], *sk[2];
    uint8_t sent[2][PQC_MAX_MSG_BYTES], received[2][PQC_MAX_MSG_BYTES];
    uint32_t cycles[2][STEPS];
};

#define OR_CT(bytes) ((bytes) > PQC_MAX_CT_BYTES ? (bytes) : PQC_MAX_CT_BYTES)

static void allocate(struct trip *t)
{
    t->pk[CPU] = request_buffer(PQC_MAX_PK_BYTES);
    t->sk[CPU] = request_buffer(PQC_MAX_SK_BYTES);
    t->pk[HW] = request_buffer(OR_CT(PQC_MAX_PK_BYTES));
    t->sk[HW] = request_buffer(OR_CT(PQC_MAX_SK_BYTES));
}

/* Runs the first `count` paths. The values are the user's own or made for show, so `agreed` is found in
 * variable time. */
static int travel(struct trip *t, pqc_set set, unsigned count, const struct inputs *inputs, bool *agreed)
{
    static const pqc_path paths[] = {[CPU] = PQC_PATH_CPU, [HW] = PQC_PATH_HW};
    const pqc_set_info *info = pqc_get_set(set);
    uint8_t *const ct[] = {t->pk[HW], t->sk[HW]};
    unsigned last = count - 1;
    int error = 0;
    memset(t->sent, 0, sizeof t->sent);
    memset(t->received, 0, sizeof t->received);

    for (unsigned i = 0; i < count && !error; i++) {
        error = scheme_keygen(set, paths[i], t->pk[i], t->sk[i], inputs->seed);
        t->cycles[i][0] = cost.cycles;
    }
    *agreed =
        !memcmp(t->pk[CPU], t->pk[last], info->pk_bytes) && !memcmp(t->sk[CPU], t->sk[last], info->sk_bytes);

    for (unsigned i = 0; i < count && !error; i++) {
        memcpy(t->sent[i], inputs->message, info->msg_bytes);
        error = scheme_seal(set, paths[i], ct[i], t->sent[i], t->pk[CPU], inputs->coins);
        t->cycles[i][1] = cost.cycles;
        error = error ? error : scheme_open(set, paths[i], t->received[i], t->sk[CPU], ct[i]);
        t->cycles[i][2] = cost.cycles;
    }
    *agreed = *agreed && !memcmp(ct[CPU], ct[last], info->ct_bytes) &&
              !memcmp(t->sent[CPU], t->sent[last], PQC_MAX_MSG_BYTES) &&
              !memcmp(t->received[CPU], t->received[last], PQC_MAX_MSG_BYTES);
    return error;
}

static void print_heading(void)
{
    print("%-*s%-10s%10s%13s%10s\n", NAME_COLUMNS, "set", "operation", "CPU", "coprocessor", "speed-up");
}

/* Runs a set on the CPU and, if it can, the coprocessor, checks the results and prints its rows. */
static bool compare(struct trip *t, pqc_set set, const struct inputs *inputs)
{
    static const char names[2][STEPS][8] = {{"keygen", "encrypt", "decrypt"}, {"keygen", "encaps", "decaps"}};
    const pqc_set_info *info = pqc_get_set(set);
    bool accelerated = pqc_has_set(set, PQC_PATH_HW), agreed;
    int error = travel(t, set, accelerated ? 2 : 1, inputs, &agreed);
    if (error)
        return reply_failure(error);
    if (!agreed)
        return reply_error("hardware: the coprocessor and the CPU disagree on %s", info->name);
    if (info->reliable && memcmp(t->sent[CPU], t->received[CPU], PQC_MAX_MSG_BYTES))
        return reply_error("hardware: a round trip of %s came back changed", info->name);

    for (unsigned i = 0; i < STEPS; i++) {
        unsigned slow = t->cycles[CPU][i], fast = accelerated ? t->cycles[HW][i] : 0;
        print("%-*s%-10s%10u", NAME_COLUMNS, info->name, names[is_kem(set)][i], slow);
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
    struct trip trip;
    allocate(&trip);
    pqc_set set = DEFAULT_SET;
    if (!pqc_has_set(set, PQC_PATH_HW) && pqc_has_set(PQC_RLWE256, PQC_PATH_HW))
        set = PQC_RLWE256;
    int error = fresh_random((uint8_t *)&inputs, offsetof(struct inputs, message));
    if (error)
        return reply_failure(error);
    if (ENCRYPTS)
        print("Encrypting \"%s\" under a new key. Cycles:\n", (const char *)inputs.message);
    else
        print("Sharing a secret under a new key. Cycles:\n");
    print_heading();
    bool passed = compare(&trip, set, &inputs);
    pqc_zero(&inputs, offsetof(struct inputs, message));
    if (!passed)
        return false;
    if (!ENCRYPTS)
        print("Both sides have the same secret.\n");
    else if (memcmp(trip.received[CPU], inputs.message, sizeof inputs.message))
        print("The message came back wrong, as happens at times with this set.\n");
    else
        print("Decrypted \"%s\".\n", (const char *)trip.received[CPU]);
    return reply_ok();
}

bool run_bench(struct value values[ARG_COUNT])
{
    pqc_set first = PQC_SET_FIRST, last = PQC_SET_LAST;
    if (values[ARG_SET].given) {
        if (!find_set(values[ARG_SET].word, &first))
            return false;
        if (signs(first))
            return reply_error(
                "unsupported: one signature says little of the next; litepqc bench gives the mean");
        last = first;
    }
    struct inputs inputs;
    for (size_t i = 0; i < sizeof inputs; i++)
        ((uint8_t *)&inputs)[i] = (uint8_t)i;
    struct trip trip;
    allocate(&trip);
    print_heading();
    for (pqc_set set = first; set <= last; set++)
        if (pqc_has_set(set, PQC_PATH_CPU) && !compare(&trip, set, &inputs))
            return false;
    return reply_ok();
}
