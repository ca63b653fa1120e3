/* The requests that take a set, and the values that they remember. */
#include <generated/pqc_build.h>
#include <generated/pqc_console.h>
#include <string.h>

#include "commands.h"
#include "operation.h"
#include "reply.h"
#include "schemes.h"

static struct {
    _Alignas(32) uint8_t pk[PQC_MAX_PK_BYTES];
    _Alignas(32) uint8_t sk[PQC_MAX_SK_BYTES];
    _Alignas(32) uint8_t ct[PQC_MAX_CT_BYTES];
    uint32_t held; /* A mask of ARG(). */
    pqc_set set;   /* 0 before the first request. */
} kept;

_Static_assert(PQC_MAX_PK_BYTES <= MAX_BYTES && PQC_MAX_SK_BYTES <= MAX_BYTES &&
                   PQC_MAX_CT_BYTES <= MAX_BYTES,
               "a key or ciphertext does not fit a request's buffer");

static uint8_t *const stores[] = {kept.pk, kept.sk, kept.ct};

static const char *const warnings[PQC_SET_LAST + 1] = PQC_WARNINGS;

enum family { ANY, ENCRYPTION, KEM };

struct job {
    struct value *values;
    pqc_set set;
    const pqc_set_info *info;
    pqc_path path;
};

void forget_keys(void)
{
    pqc_zero(&kept, sizeof kept);
}

/* Makes every check up to the lengths. */
static bool begin(struct job *job, struct value *values, enum family family)
{
    job->values = values;
    job->set = kept.set ? kept.set : DEFAULT_SET;
    if (!read_path(values, &job->path) ||
        (values[ARG_SET].given && !find_set(values[ARG_SET].word, &job->set)))
        return false;
    const pqc_set_info *info = job->info = pqc_get_set(job->set);
    if (family == (is_kem(job->set) ? ENCRYPTION : KEM))
        return reply_error("unsupported: %s has no %s; use %s", info->name, request_command(),
                           is_kem(job->set) ? "encaps and decaps" : "encrypt and decrypt");
    if (!settle_path(&job->path, pqc_has_set(job->set, PQC_PATH_HW), pqc_has_set(job->set, PQC_PATH_CPU),
                     info->name))
        return false;
    if (values[ARG_TEXT].size > info->msg_bytes)
        return reply_error("length: text may be at most %u bytes, not %u", info->msg_bytes,
                           (unsigned)values[ARG_TEXT].size);
    return check_size(values, ARG_SEED, info->seed_bytes) && check_size(values, ARG_PK, info->pk_bytes) &&
           check_size(values, ARG_SK, info->sk_bytes) && check_size(values, ARG_CT, info->ct_bytes) &&
           check_size(values, ARG_MSG, info->msg_bytes) && check_size(values, ARG_COINS, PQC_COINS_BYTES);
}

/* The supplied value, else the remembered one, else NULL. */
static const uint8_t *recall(const struct job *job, enum argument argument)
{
    if (job->values[argument].given)
        return job->values[argument].bytes;
    return kept.set == job->set && kept.held >> argument & 1 ? stores[argument - ARG_PK] : NULL;
}

static bool reply_omitted(const struct job *job, enum argument argument)
{
    return reply_error("%s: no %s= is given, and none is remembered for %s",
                       argument == ARG_CT ? "ciphertext" : "key", argument_names[argument], job->info->name);
}

/* Stands in a buffer of zeros for an omitted argument. */
static uint8_t *supply(const struct job *job, enum argument argument, size_t size)
{
    struct value *value = &job->values[argument];
    value->bytes = memset(request_buffer(size), 0, size);
    value->size = size;
    return value->bytes;
}

/* Draws seed= or coins= if it is omitted. */
static int draw(const struct job *job, enum argument argument, size_t size)
{
    return job->values[argument].given ? 0 : fresh_random(supply(job, argument, size), size);
}

static void reply_value(const struct job *job, enum argument argument)
{
    reply_hex(argument_names[argument], job->values[argument].bytes, job->values[argument].size);
}

/* Remembers what was supplied or produced, and closes the reply. */
static bool succeed(const struct job *job)
{
    if (kept.set != job->set)
        forget_keys();
    kept.set = job->set;
    for (unsigned argument = ARG_PK; argument <= ARG_CT; argument++) {
        const struct value *value = &job->values[argument];
        if (value->bytes) {
            memcpy(stores[argument - ARG_PK], value->bytes, value->size);
            kept.held |= 1u << argument;
        }
    }
    if (PQC_INSECURE_LFSR && job->set == PQC_RLWE256)
        print("warning=this build draws rlwe256 from an LFSR, which keeps no secret and fits no other\n");
    else if (warnings[job->set])
        print("warning=%s\n", warnings[job->set]);
    return reply_cost(job->path);
}

bool run_keygen(struct value values[ARG_COUNT])
{
    struct job job;
    if (!begin(&job, values, ANY))
        return false;
    int error = draw(&job, ARG_SEED, job.info->seed_bytes);
    if (!error)
        error = scheme_keygen(job.set, job.path, supply(&job, ARG_PK, job.info->pk_bytes),
                              supply(&job, ARG_SK, job.info->sk_bytes), values[ARG_SEED].bytes);
    if (error)
        return reply_failure(error);
    reply_value(&job, ARG_PK);
    reply_value(&job, ARG_SK);
    return succeed(&job);
}

static bool seal(const struct job *job, uint8_t *payload)
{
    const uint8_t *pk = recall(job, ARG_PK);
    if (!pk)
        return reply_omitted(job, ARG_PK);
    /* A bad key is reported before a lack of entropy, so the call is made even then, and its result dropped.
     */
    int entropy = draw(job, ARG_COINS, PQC_COINS_BYTES);
    int error = scheme_seal(job->set, job->path, supply(job, ARG_CT, job->info->ct_bytes), payload, pk,
                            job->values[ARG_COINS].bytes);
    if (error == PQC_ERR_KEY)
        return reply_error("key: pk has a coefficient of %u or more", job->info->q);
    if (entropy || error)
        return reply_failure(entropy ? entropy : error);
    reply_value(job, ARG_CT);
    return true;
}

bool run_encrypt(struct value values[ARG_COUNT])
{
    struct job job;
    if (values[ARG_MSG].given == values[ARG_TEXT].given)
        return reply_error("syntax: encrypt needs exactly one of msg= and text=");
    if (!begin(&job, values, ENCRYPTION))
        return false;
    const struct value *message = &values[values[ARG_MSG].given ? ARG_MSG : ARG_TEXT];
    memset(message->bytes + message->size, 0, job.info->msg_bytes - message->size);
    return seal(&job, message->bytes) && succeed(&job);
}

bool run_encaps(struct value values[ARG_COUNT])
{
    struct job job;
    if (!begin(&job, values, KEM))
        return false;
    uint8_t *ss = request_buffer(PQC_SS_BYTES);
    if (!seal(&job, ss))
        return false;
    reply_hex("ss", ss, PQC_SS_BYTES);
    return succeed(&job);
}

static bool open_ciphertext(struct value *values, enum family family)
{
    struct job job;
    if (!begin(&job, values, family))
        return false;
    const uint8_t *sk = recall(&job, ARG_SK), *ct = recall(&job, ARG_CT);
    if (!sk)
        return reply_omitted(&job, ARG_SK);
    /* A bad key is reported before a missing ciphertext, so zeros stand in for that. */
    uint8_t *payload = request_buffer(PQC_MAX_MSG_BYTES);
    int error =
        scheme_open(job.set, job.path, payload, sk, ct ? ct : supply(&job, ARG_CT, job.info->ct_bytes));
    if (error == PQC_ERR_KEY)
        return reply_error("key: %s", job.info->scheme == PQC_SCHEME_MLKEM
                                          ? "the hash in sk is not that of the public key in it"
                                          : "sk has a coefficient out of range");
    if (!ct)
        return reply_omitted(&job, ARG_CT);
    if (error == PQC_ERR_CIPHERTEXT)
        return reply_error("ciphertext: ct has a coefficient of %u or more", job.info->q);
    if (error)
        return reply_failure(error);
    if (family == KEM) {
        reply_hex("ss", payload, PQC_SS_BYTES);
    } else {
        reply_hex("msg", payload, job.info->msg_bytes);
        reply_text(payload, job.info->msg_bytes);
    }
    return succeed(&job);
}

bool run_decrypt(struct value values[ARG_COUNT])
{
    return open_ciphertext(values, ENCRYPTION);
}

bool run_decaps(struct value values[ARG_COUNT])
{
    return open_ciphertext(values, KEM);
}
