#include "schemes.h"

#include "measure.h"
#include "reply.h"
#include "request.h"

static bool same_name(const char *typed, const char *name)
{
    for (; *typed; typed++)
        if (*typed != '-' && *typed != *name++)
            return false;
    return !*name;
}

/* The same for the name rlwe:N:Q:SIGMA. As after --rlwe, the prefix may be left out, and the numbers may have
 * zeros that do not change them. The name itself has no such zeros. */
static bool same_numbers(const char *typed, const char *name)
{
    bool in_fraction = false;
    if (*typed != *name)
        name += sizeof "rlwe:" - 1;
    for (; *typed; typed++) {
        bool is_next = *typed == *name, has_ended = !*name;
        bool opens_fraction = *typed == '.' && !in_fraction && (is_next || has_ended);
        bool idle_zero = *typed == '0' && !is_next && (name[-1] == ':' || (in_fraction && has_ended));
        if (is_next)
            name++;
        else if (!opens_fraction && !idle_zero && *typed != '-')
            return false;
        in_fraction |= opens_fraction;
    }
    return !*name;
}

const pqc_set_info *describe_signer(pqc_set set)
{
    static pqc_set_info described;
    const pqc_sign_set_info *info = pqc_get_sign_set((pqc_sign_set)set);
    described = (pqc_set_info){.name = info->name,
                               .pk_bytes = info->pk_bytes,
                               .sk_bytes = info->sk_bytes,
                               .ct_bytes = info->sig_bytes,
                               .seed_bytes = PQC_SIGN_SEED_BYTES,
                               .msg_bytes = MAX_SIGNED};
    return &described;
}

bool find_set(const char *name, pqc_set *set)
{
    for (pqc_set s = PQC_SET_FIRST; s <= (PQC_SIGNS ? (pqc_set)PQC_SIGN_SET_LAST : PQC_SET_LAST); s++) {
        bool custom = s == PQC_RLWE_CUSTOM && pqc_is_among(PQC_RLWE_CUSTOM, PQC_KNOWN_SETS);
        if (has_set(s, PQC_PATH_AUTO) && (custom ? same_numbers : same_name)(name, describe(s)->name)) {
            *set = s;
            return true;
        }
    }
    return reply_error("unsupported: there is no set '%s'; info lists them", name);
}

int scheme_keygen(pqc_set set, pqc_path path, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    int result;
    if (signs(set))
        MEASURE(result, pqc_sign_keygen_derand((pqc_sign_set)set, path, pk, sk, seed));
    else if (!is_kem(set))
        MEASURE(result, pqc_rlwe_keygen_derand(set, path, pk, sk, seed));
    else
        MEASURE(result, pqc_kem_keygen_derand(set, path, pk, sk, seed));
    return result;
}

int scheme_seal(pqc_set set, pqc_path path, uint8_t *ct, uint8_t *payload, const uint8_t *pk,
                const uint8_t *coins)
{
    int result;
    if (!is_kem(set))
        MEASURE(result, pqc_rlwe_encrypt_derand(set, path, ct, pk, payload, coins));
    else
        MEASURE(result, pqc_kem_encaps_derand(set, path, ct, payload, pk, coins));
    return result;
}

int scheme_open(pqc_set set, pqc_path path, uint8_t *payload, const uint8_t *sk, const uint8_t *ct)
{
    int result = pqc_is_among(set, PQC_MLKEM_SETS) ? pqc_mlkem_check_sk(set, path, sk) : 0;
    if (result)
        return result;
    if (!is_kem(set))
        MEASURE(result, pqc_rlwe_decrypt(set, path, payload, sk, ct));
    else
        MEASURE(result, pqc_kem_decaps(set, path, payload, sk, ct));
    return result;
}

int seed_generator(void)
{
    uint8_t samples[PLATFORM_ENTROPY_BYTES];
    int error = platform_entropy(samples) ? pqc_random_seed(samples, sizeof samples) : PQC_ERR_ENTROPY;
    pqc_zero(samples, sizeof samples);
    return error;
}

int fresh_random(uint8_t *out, size_t size)
{
    if (platform_entropy_failed())
        return PQC_ERR_ENTROPY;
    int error = pqc_random(out, size);
    /* A lock-out at boot leaves the generator unseeded. */
    if (error == PQC_ERR_ENTROPY && !(error = seed_generator()))
        error = pqc_random(out, size);
    return error;
}

bool reply_failure(int error)
{
    if (error == PQC_ERR_HARDWARE)
        return reply_error("hardware: %s", pqc_hardware_cause());
    if (error != PQC_ERR_ENTROPY)
        return reply_error("hardware: the library failed with the error '%s'", pqc_error_name(error));
    return reply_error("entropy: %s", platform_entropy_failed() ? "the entropy source failed its health test"
                                                                : "the generator is unseeded");
}
