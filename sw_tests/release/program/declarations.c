/* Every constant, type and signature. */
#include "program.h"

#define TYPE(value, type) _Static_assert(__builtin_types_compatible_p(__typeof__(value), type), #value)
#define FIELD(record, field, type) TYPE(((record *)0)->field, type)

SAME(PQC_ERR_UNSUPPORTED, -1);
SAME(PQC_ERR_LENGTH, -2);
SAME(PQC_ERR_KEY, -3);
SAME(PQC_ERR_CIPHERTEXT, -4);
SAME(PQC_ERR_RANGE, -5);
SAME(PQC_ERR_ENTROPY, -6);
SAME(PQC_ERR_HARDWARE, -7);
SAME(PQC_ERR_BUSY, -8);
SAME(PQC_ERR_USAGE, -9);

SAME(PQC_PATH_AUTO, 0);
SAME(PQC_PATH_HW, 1);
SAME(PQC_PATH_CPU, 2);

SAME(PQC_RLWE256, 1);
SAME(PQC_RLWE512, 2);
SAME(PQC_RLWE512R, 3);
SAME(PQC_MLKEM512, 4);
SAME(PQC_MLKEM768, 5);
SAME(PQC_MLKEM1024, 6);
SAME(PQC_LIGHTSABER, 7);
SAME(PQC_SABER, 8);
SAME(PQC_FIRESABER, 9);

SAME(PQC_SET_FIRST, 1);
_Static_assert(PQC_SET_LAST >= PQC_FIRESABER, "sets may be added");

SAME(PQC_SCHEME_RLWE, 0);
SAME(PQC_SCHEME_MLKEM, 1);
SAME(PQC_SCHEME_SABER, 2);

SAME(PQC_SHA3_256, 0);
SAME(PQC_SHA3_512, 1);
SAME(PQC_SHAKE128, 2);
SAME(PQC_SHAKE256, 3);

SAME(PQC_CODING_WORDS, 0);
SAME(PQC_CODING_PACKED, 1);
SAME(PQC_CODING_MESSAGE, 2);
SAME(PQC_CODING_SMALL3, 3);
SAME(PQC_CODING_SMALL4, 4);
SAME(PQC_CODING_SMALL5, 5);
SAME(PQC_CODING_SMALL31, 6);
SAME(PQC_CODING_ROUND3, 7);
SAME(PQC_CODING_ROUND4, 8);
SAME(PQC_CODING_ROUND5, 9);
SAME(PQC_CODING_ROUND6, 10);
SAME(PQC_CODING_ROUND10, 11);
SAME(PQC_CODING_ROUND11, 12);

SAME(PQC_DIST_UNIFORM16, 0);
SAME(PQC_DIST_UNIFORM, 1);
SAME(PQC_DIST_BINOMIAL2, 2);
SAME(PQC_DIST_BINOMIAL3, 3);
SAME(PQC_DIST_BINOMIAL4, 4);
SAME(PQC_DIST_BINOMIAL5, 5);
SAME(PQC_DIST_GAUSSIAN_S1131, 6);
SAME(PQC_DIST_GAUSSIAN_S1218, 7);
SAME(PQC_DIST_GAUSSIAN_SIGMA25, 8);

SAME(PQC_RLWE256_PK_BYTES, 448);
SAME(PQC_RLWE256_SK_BYTES, 416);
SAME(PQC_RLWE256_CT_BYTES, 832);
SAME(PQC_RLWE256_SEED_BYTES, 32);
SAME(PQC_RLWE256_MSG_BYTES, 32);
SAME(PQC_RLWE512_PK_BYTES, 928);
SAME(PQC_RLWE512_SK_BYTES, 896);
SAME(PQC_RLWE512_CT_BYTES, 1792);
SAME(PQC_RLWE512_SEED_BYTES, 32);
SAME(PQC_RLWE512_MSG_BYTES, 64);
SAME(PQC_RLWE512R_PK_BYTES, 928);
SAME(PQC_RLWE512R_SK_BYTES, 896);
SAME(PQC_RLWE512R_CT_BYTES, 1792);
SAME(PQC_RLWE512R_SEED_BYTES, 32);
SAME(PQC_RLWE512R_MSG_BYTES, 64);
SAME(PQC_MLKEM512_PK_BYTES, 800);
SAME(PQC_MLKEM512_SK_BYTES, 1632);
SAME(PQC_MLKEM512_CT_BYTES, 768);
SAME(PQC_MLKEM512_SEED_BYTES, 64);
SAME(PQC_MLKEM768_PK_BYTES, 1184);
SAME(PQC_MLKEM768_SK_BYTES, 2400);
SAME(PQC_MLKEM768_CT_BYTES, 1088);
SAME(PQC_MLKEM768_SEED_BYTES, 64);
SAME(PQC_MLKEM1024_PK_BYTES, 1568);
SAME(PQC_MLKEM1024_SK_BYTES, 3168);
SAME(PQC_MLKEM1024_CT_BYTES, 1568);
SAME(PQC_MLKEM1024_SEED_BYTES, 64);
SAME(PQC_LIGHTSABER_PK_BYTES, 672);
SAME(PQC_LIGHTSABER_SK_BYTES, 1568);
SAME(PQC_LIGHTSABER_CT_BYTES, 736);
SAME(PQC_LIGHTSABER_SEED_BYTES, 96);
SAME(PQC_SABER_PK_BYTES, 992);
SAME(PQC_SABER_SK_BYTES, 2304);
SAME(PQC_SABER_CT_BYTES, 1088);
SAME(PQC_SABER_SEED_BYTES, 96);
SAME(PQC_FIRESABER_PK_BYTES, 1312);
SAME(PQC_FIRESABER_SK_BYTES, 3040);
SAME(PQC_FIRESABER_CT_BYTES, 1472);
SAME(PQC_FIRESABER_SEED_BYTES, 96);
SAME(PQC_MAX_PK_BYTES, 1568);
SAME(PQC_MAX_SK_BYTES, 3168);
SAME(PQC_MAX_CT_BYTES, 1792);
SAME(PQC_MAX_SEED_BYTES, 96);
SAME(PQC_MAX_MSG_BYTES, 64);
SAME(PQC_MAX_POLY_BYTES, 1024);
SAME(PQC_COINS_BYTES, 32);
SAME(PQC_SS_BYTES, 32);

FIELD(pqc_set_info, name, const char *);
FIELD(pqc_set_info, n, uint16_t);
FIELD(pqc_set_info, q, uint16_t);
FIELD(pqc_set_info, pk_bytes, uint16_t);
FIELD(pqc_set_info, sk_bytes, uint16_t);
FIELD(pqc_set_info, ct_bytes, uint16_t);
FIELD(pqc_set_info, seed_bytes, uint16_t);
FIELD(pqc_set_info, msg_bytes, uint16_t);
FIELD(pqc_set_info, scheme, uint8_t);
FIELD(pqc_set_info, reliable, bool);
FIELD(pqc_ring, n, uint32_t);
FIELD(pqc_ring, q, uint64_t);
SAME(sizeof(pqc_scheme), sizeof(int));

TYPE(pqc_init, int(void));
TYPE(pqc_selftest, int(void));
TYPE(pqc_wipe, int(void));
TYPE(pqc_zero, void(void *data, size_t length));
TYPE(pqc_error_name, const char *(int error));
TYPE(pqc_hardware_cause, const char *(void));
TYPE(pqc_use_interrupt, int(int (*wait)(void)));
TYPE(pqc_isr, void(void));
TYPE(pqc_get_set, const pqc_set_info *(pqc_set set));
TYPE(pqc_has_set, bool(pqc_set set, pqc_path path));
TYPE(pqc_rlwe_keygen, int(pqc_set set, pqc_path path, uint8_t *pk, uint8_t *sk));
TYPE(pqc_rlwe_keygen_derand, int(pqc_set set, pqc_path path, uint8_t *pk, uint8_t *sk, const uint8_t *seed));
TYPE(pqc_rlwe_encrypt, int(pqc_set set, pqc_path path, uint8_t *ct, const uint8_t *pk, const uint8_t *msg));
TYPE(pqc_rlwe_encrypt_derand, int(pqc_set set, pqc_path path, uint8_t *ct, const uint8_t *pk,
                                  const uint8_t *msg, const uint8_t *coins));
TYPE(pqc_rlwe_decrypt, int(pqc_set set, pqc_path path, uint8_t *msg, const uint8_t *sk, const uint8_t *ct));
TYPE(pqc_kem_keygen, int(pqc_set set, pqc_path path, uint8_t *pk, uint8_t *sk));
TYPE(pqc_kem_keygen_derand, int(pqc_set set, pqc_path path, uint8_t *pk, uint8_t *sk, const uint8_t *seed));
TYPE(pqc_kem_encaps, int(pqc_set set, pqc_path path, uint8_t *ct, uint8_t *ss, const uint8_t *pk));
TYPE(pqc_kem_encaps_derand,
     int(pqc_set set, pqc_path path, uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins));
TYPE(pqc_kem_decaps, int(pqc_set set, pqc_path path, uint8_t *ss, const uint8_t *sk, const uint8_t *ct));
TYPE(pqc_mlkem_check_sk, int(pqc_set set, pqc_path path, const uint8_t *sk));
TYPE(pqc_has_hash, bool(pqc_path path));
TYPE(pqc_hash, int(pqc_hash_alg alg, pqc_path path, uint8_t *digest, size_t digest_length,
                   const uint8_t *data, size_t length));
TYPE(pqc_random, int(uint8_t *out, size_t length));
TYPE(pqc_random_seed, int(const uint8_t *data, size_t length));
TYPE(pqc_random_mix, int(const uint8_t *data, size_t length));
TYPE(pqc_random_source, void(int (*source)(uint8_t *out, size_t length)));
TYPE(pqc_get_ring, const pqc_ring *(pqc_path path, size_t index));
TYPE(pqc_has_ring, bool(const pqc_ring *ring, pqc_path path));
TYPE(pqc_polymul, int(const pqc_ring *ring, pqc_path path, uint8_t *d, const uint8_t *a, const uint8_t *b,
                      const uint8_t *c));
TYPE(pqc_poly_bytes, size_t(const pqc_ring *ring, pqc_coding coding));
TYPE(pqc_poly_begin, int(const pqc_ring *ring, pqc_path path));
TYPE(pqc_poly_end, int(void));
TYPE(pqc_poly_slots, unsigned(void));
TYPE(pqc_poly_load, int(unsigned d, pqc_coding coding, const uint8_t *data));
TYPE(pqc_poly_store, int(uint8_t *data, pqc_coding coding, unsigned a));
TYPE(pqc_poly_sample,
     int(unsigned d, pqc_distribution distribution, pqc_hash_alg alg, const uint8_t *data, size_t length));
TYPE(pqc_poly_add, int(unsigned d, unsigned a, unsigned b));
TYPE(pqc_poly_sub, int(unsigned d, unsigned a, unsigned b));
TYPE(pqc_poly_mul, int(unsigned d, unsigned a, unsigned b));
TYPE(pqc_poly_ntt, int(unsigned d, unsigned a));
TYPE(pqc_poly_intt, int(unsigned d, unsigned a));
TYPE(pqc_poly_pointwise, int(unsigned d, unsigned a, unsigned b));
