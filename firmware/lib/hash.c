/* The public hash function. */
#include "call.h"

bool pqc_has_hash(pqc_path path)
{
    return pqc_choose(path, PQC_HASH_PATHS);
}

static int check(pqc_hash_alg alg, size_t digest_length)
{
    switch (alg) {
    case PQC_SHA3_256:
        return digest_length == 32 ? 0 : PQC_ERR_LENGTH;
    case PQC_SHA3_512:
        return digest_length == 64 ? 0 : PQC_ERR_LENGTH;
    case PQC_SHAKE128:
    case PQC_SHAKE256:
        return digest_length ? 0 : PQC_ERR_LENGTH;
    }
    return PQC_ERR_UNSUPPORTED;
}

int pqc_hash(pqc_hash_alg alg, pqc_path path, uint8_t *digest, size_t digest_length, const uint8_t *data,
             size_t length)
{
    unsigned on = pqc_choose(path, PQC_HASH_PATHS);
    int error = on ? check(alg, digest_length) : PQC_ERR_UNSUPPORTED;
    if (error)
        return pqc_deliver(error, digest, digest_length, NULL, 0);
    if (!pqc_enter(on))
        return pqc_refuse(on, digest, digest_length, NULL, 0);
    pqc_hash_job job = {
        .alg = alg, .data = data, .length = length, .digest = digest, .digest_length = digest_length};
    return PQC_ON(on, PQC_HASH_PATHS, hash, &job);
}
