/* The polymul and hash requests. */
#include <string.h>

#include "commands.h"
#include "measure.h"
#include "operation.h"
#include "reply.h"
#include "schemes.h"

bool run_polymul(struct value values[ARG_COUNT])
{
    pqc_path path;
    if (!read_path(values, &path))
        return false;
    const pqc_ring ring = {(uint32_t)values[ARG_N].number, values[ARG_Q].number};
    if (ring.n != values[ARG_N].number || !pqc_has_ring(&ring, PQC_PATH_AUTO))
        return reply_error("unsupported: there is no ring %s:%s; info lists them", values[ARG_N].word,
                           values[ARG_Q].word);
    if (!settle_path(&path, pqc_has_ring(&ring, PQC_PATH_HW), pqc_has_ring(&ring, PQC_PATH_CPU), "that ring"))
        return false;
    /* Sizes are powers of two, so two operands larger than a buffer do not fit a line. */
    _Static_assert(2 * 2 * (2 * MAX_BYTES) >= MAX_LINE, "an operand could overflow its buffer");
    size_t size = pqc_poly_bytes(&ring, PQC_CODING_WORDS);
    if (!check_size(values, ARG_A, size) || !check_size(values, ARG_B, size) ||
        !check_size(values, ARG_C, size))
        return false;

    uint8_t *d = request_buffer(size);
    const uint8_t *a = values[ARG_A].bytes, *b = values[ARG_B].bytes, *c = values[ARG_C].bytes;
    int error;
    MEASURE(error, pqc_polymul(&ring, path, d, a, b, c));
    if (error == PQC_ERR_RANGE)
        return reply_error("range: a coefficient is %s or more, or one of b is too large for the multiplier",
                           values[ARG_Q].word);
    if (error)
        return reply_failure(error);
    reply_hex("d", d, size);
    return reply_cost(path);
}

bool run_hash(struct value values[ARG_COUNT])
{
    static const char names[][9] = {[PQC_SHA3_256] = "sha3-256",
                                    [PQC_SHA3_512] = "sha3-512",
                                    [PQC_SHAKE128] = "shake128",
                                    [PQC_SHAKE256] = "shake256"};
    pqc_path path;
    if (!read_path(values, &path))
        return false;
    pqc_hash_alg alg = PQC_SHA3_256;
    while (strcmp(names[alg], values[ARG_ALG].word))
        if (alg++ == PQC_SHAKE256)
            return reply_error("unsupported: alg is sha3-256, sha3-512, shake128 or shake256, not '%s'",
                               values[ARG_ALG].word);
    if (values[ARG_LEN].given && alg < PQC_SHAKE128)
        return reply_error("syntax: %s takes no argument 'len'", names[alg]);
    size_t length = alg == PQC_SHA3_512 ? 64 : 32;
    if (!settle_path(&path, pqc_has_hash(PQC_PATH_HW), pqc_has_hash(PQC_PATH_CPU), "hashing") ||
        !check_data(values) || !read_length(values, &length))
        return false;

    uint8_t *digest = request_buffer(length);
    const uint8_t *data = values[ARG_DATA].bytes;
    size_t size = values[ARG_DATA].size;
    int error;
    MEASURE(error, pqc_hash(alg, path, digest, length, data, size));
    if (error)
        return reply_failure(error);
    reply_hex("digest", digest, length);
    return reply_cost(path);
}
