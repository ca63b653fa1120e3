#include "program.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

uint8_t pk[PQC_MAX_PK_BYTES], sk[PQC_MAX_SK_BYTES], ct[PQC_MAX_CT_BYTES];

/* 0, 1, 2 and so on. The seeds, messages and coins are those of test_console.py. */
static uint8_t counting[PQC_MAX_SEED_BYTES + 100];
static const uint8_t *const coins = counting + 100;

void nist_mlkem512(void), nist_mlkem768(void), nist_mlkem1024(void);
void nist_lightsaber(void), nist_saber(void), nist_firesaber(void);

static void print(const char *text)
{
    while (*text)
        machine_put(*text++);
}

void check(bool holds, const char *text)
{
    if (!holds)
        print("failed "), print(text), print("\n");
}

bool same_bytes(const void *a, const void *b, size_t length)
{
    const uint8_t *x = a, *y = b;
    while (length && *x++ == *y++)
        length--;
    return !length;
}

bool same_text(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static void show(const char *subject, const char *part, const uint8_t *data, size_t length)
{
    print(subject), print(" "), print(part), print("=");
    for (size_t i = 0; i < 2 * length; i++)
        machine_put("0123456789abcdef"[data[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    print("\n");
}

static void show_digest(const char *subject, const char *part, const uint8_t *data, size_t length)
{
    uint8_t digest[32];
    OK(pqc_hash(PQC_SHA3_256, PQC_PATH_AUTO, digest, sizeof digest, data, length));
    show(subject, part, digest, sizeof digest);
}

PQC_MUST_CHECK static int hash_abc(pqc_hash_alg alg, pqc_path path, size_t length)
{
    return pqc_hash(alg, path, ct, length, (const uint8_t *)"abc", 3);
}

static void hashes(void)
{
    CHECK(pqc_has_hash(PQC_PATH_AUTO) && pqc_has_hash(PQC_PATH_HW) && pqc_has_hash(PQC_PATH_CPU));
    OK(hash_abc(PQC_SHA3_256, PQC_PATH_CPU, 32));
    show("sha3", "256", ct, 32);
    OK(hash_abc(PQC_SHA3_512, PQC_PATH_HW, 64));
    show("sha3", "512", ct, 64);
    OK(hash_abc(PQC_SHAKE128, PQC_PATH_AUTO, 40));
    show("shake", "128", ct, 40);
    OK(hash_abc(PQC_SHAKE256, PQC_PATH_HW, 40));
    show("shake", "256", ct, 40);
    CHECK(hash_abc(PQC_SHA3_256, PQC_PATH_AUTO, 31) == PQC_ERR_LENGTH && !ct[0]);
}

static unsigned draws;

static int counted_source(uint8_t *out, size_t length)
{
    draws++;
    while (length--)
        out[length] = (uint8_t)length;
    return 0;
}

int broken_source(uint8_t *out, size_t length)
{
    (void)out, (void)length;
    return 1;
}

static void generator(void)
{
    uint8_t first[32], second[32], zeros[32] = {0};
    CHECK(pqc_random_seed(counting, 31) == PQC_ERR_LENGTH);
    OK(pqc_random_seed(counting, 32));
    OK(pqc_random_mix(counting, 5));
    pqc_random_source(counted_source);
    OK(pqc_random(first, 32));
    pqc_random_source(broken_source);
    CHECK(pqc_random(second, 32) == PQC_ERR_ENTROPY && same_bytes(second, zeros, 32));
    pqc_random_source(NULL);
    OK(pqc_random(second, 32));
    CHECK(draws == 1 && !same_bytes(first, second, 32) && !same_bytes(second, zeros, 32));
    pqc_zero(first, sizeof first);
    CHECK(same_bytes(first, zeros, 32));
}

#define SIZES(set) PQC_##set##_PK_BYTES, PQC_##set##_SK_BYTES, PQC_##set##_CT_BYTES, PQC_##set##_SEED_BYTES

static const struct {
    const char *name;
    unsigned n, q, pk, sk, ct, seed, msg, scheme;
} released[] = {
    {"rlwe256", 256, 7681, SIZES(RLWE256), 32, PQC_SCHEME_RLWE},
    {"rlwe512", 512, 12289, SIZES(RLWE512), 64, PQC_SCHEME_RLWE},
    {"rlwe512r", 512, 12289, SIZES(RLWE512R), 64, PQC_SCHEME_RLWE},
    {"mlkem512", 256, 3329, SIZES(MLKEM512), 0, PQC_SCHEME_MLKEM},
    {"mlkem768", 256, 3329, SIZES(MLKEM768), 0, PQC_SCHEME_MLKEM},
    {"mlkem1024", 256, 3329, SIZES(MLKEM1024), 0, PQC_SCHEME_MLKEM},
    {"lightsaber", 256, 8192, SIZES(LIGHTSABER), 0, PQC_SCHEME_SABER},
    {"saber", 256, 8192, SIZES(SABER), 0, PQC_SCHEME_SABER},
    {"firesaber", 256, 8192, SIZES(FIRESABER), 0, PQC_SCHEME_SABER},
};

static void describe(pqc_set set, const pqc_set_info *info)
{
    CHECK(info->pk_bytes <= PQC_MAX_PK_BYTES && info->sk_bytes <= PQC_MAX_SK_BYTES);
    CHECK(info->ct_bytes <= PQC_MAX_CT_BYTES && info->seed_bytes <= PQC_MAX_SEED_BYTES);
    CHECK(info->msg_bytes <= PQC_MAX_MSG_BYTES);
    if (set > PQC_FIRESABER)
        return;
    const __typeof__(*released) *r = &released[set - 1];
    CHECK(same_text(info->name, r->name) && info->n == r->n && info->q == r->q && info->scheme == r->scheme);
    CHECK(info->pk_bytes == r->pk && info->sk_bytes == r->sk && info->ct_bytes == r->ct);
    CHECK(info->seed_bytes == r->seed && info->msg_bytes == r->msg && info->reliable == (set > PQC_RLWE512));
    CHECK(pqc_has_set(set, PQC_PATH_AUTO) && pqc_has_set(set, PQC_PATH_CPU));
    CHECK(pqc_has_set(set, PQC_PATH_HW) || info->scheme == PQC_SCHEME_SABER);
}

/* As users do, this takes whatever is not R-LWE for a KEM. */
static void round_trip(pqc_set set, const pqc_set_info *info)
{
    uint8_t sent[PQC_SS_BYTES], result[PQC_MAX_MSG_BYTES];
    if (info->scheme == PQC_SCHEME_RLWE) {
        OK(pqc_rlwe_keygen_derand(set, PQC_PATH_AUTO, pk, sk, counting));
        OK(pqc_rlwe_encrypt_derand(set, PQC_PATH_AUTO, ct, pk, counting, coins));
        OK(pqc_rlwe_decrypt(set, PQC_PATH_AUTO, result, sk, ct));
    } else {
        OK(pqc_kem_keygen_derand(set, PQC_PATH_AUTO, pk, sk, counting));
        OK(pqc_kem_encaps_derand(set, PQC_PATH_AUTO, ct, sent, pk, coins));
        OK(pqc_kem_decaps(set, PQC_PATH_AUTO, result, sk, ct));
        CHECK(same_bytes(sent, result, PQC_SS_BYTES));
    }
    show_digest(info->name, "pk", pk, info->pk_bytes);
    show_digest(info->name, "sk", sk, info->sk_bytes);
    show_digest(info->name, "ct", ct, info->ct_bytes);
    show_digest(info->name, "result", result, info->msg_bytes ? info->msg_bytes : PQC_SS_BYTES);
}

static void sets(void)
{
    CHECK(!pqc_get_set((pqc_set)0));
    for (pqc_set set = PQC_SET_FIRST; set <= PQC_SET_LAST; set++) {
        const pqc_set_info *info = pqc_get_set(set);
        CHECK(info != NULL);
        if (!info)
            continue;
        describe(set, info);
        if (pqc_has_set(set, EVERY_SET ? PQC_PATH_AUTO : PQC_PATH_HW))
            round_trip(set, info);
        else if (info->scheme != PQC_SCHEME_RLWE)
            CHECK(pqc_kem_keygen_derand(set, PQC_PATH_HW, pk, sk, counting) == PQC_ERR_UNSUPPORTED);
    }
}

static void plain_calls_and_refusals(void)
{
    uint8_t sent[PQC_SS_BYTES], result[PQC_MAX_MSG_BYTES];
    OK(pqc_rlwe_keygen(PQC_RLWE512R, PQC_PATH_HW, pk, sk));
    OK(pqc_rlwe_encrypt(PQC_RLWE512R, PQC_PATH_HW, ct, pk, counting));
    OK(pqc_rlwe_decrypt(PQC_RLWE512R, PQC_PATH_HW, result, sk, ct));
    CHECK(same_bytes(result, counting, PQC_RLWE512R_MSG_BYTES));
    ct[0] = ct[1] = pk[0] = pk[1] = 0xff;
    CHECK(pqc_rlwe_decrypt(PQC_RLWE512R, PQC_PATH_HW, result, sk, ct) == PQC_ERR_CIPHERTEXT && !result[1]);
    CHECK(pqc_rlwe_encrypt(PQC_RLWE512R, PQC_PATH_HW, ct, pk, counting) == PQC_ERR_KEY && !ct[0]);
    CHECK(pqc_rlwe_keygen(PQC_MLKEM768, PQC_PATH_AUTO, pk, sk) == PQC_ERR_UNSUPPORTED);

    OK(pqc_kem_keygen(PQC_MLKEM768, PQC_PATH_HW, pk, sk));
    OK(pqc_mlkem_check_sk(PQC_MLKEM768, PQC_PATH_HW, sk));
    OK(pqc_kem_encaps(PQC_MLKEM768, PQC_PATH_HW, ct, sent, pk));
    OK(pqc_kem_decaps(PQC_MLKEM768, PQC_PATH_HW, result, sk, ct));
    CHECK(same_bytes(sent, result, PQC_SS_BYTES));
    ct[0] ^= 1;
    OK(pqc_kem_decaps(PQC_MLKEM768, PQC_PATH_HW, result, sk, ct));
    CHECK(!same_bytes(sent, result, PQC_SS_BYTES));
    sk[PQC_MLKEM768_SK_BYTES - 40] ^= 1;
    CHECK(pqc_mlkem_check_sk(PQC_MLKEM768, PQC_PATH_HW, sk) == PQC_ERR_KEY);
}

enum { A, B, D };

#define C(name) (1u << PQC_CODING_##name)
#define DIST(name) (1u << PQC_DIST_##name)

static const struct {
    const char *name;
    pqc_ring ring;
    unsigned codings, distributions;
} rings[] = {
    {"256:7681", {256, 7681}, C(PACKED) | C(SMALL31), DIST(UNIFORM16) | DIST(GAUSSIAN_S1131)},
    {"512:12289",
     {512, 12289},
     C(PACKED) | C(SMALL31),
     DIST(UNIFORM16) | DIST(GAUSSIAN_S1218) | DIST(GAUSSIAN_SIGMA25)},
    {"256:3329",
     {256, 3329},
     C(PACKED) | C(ROUND4) | C(ROUND5) | C(ROUND10) | C(ROUND11),
     DIST(UNIFORM) | DIST(BINOMIAL2) | DIST(BINOMIAL3)},
    {"256:8192",
     {256, 8192},
     C(SMALL3) | C(SMALL4) | C(SMALL5) | C(ROUND3) | C(ROUND4) | C(ROUND6) | C(ROUND10),
     DIST(UNIFORM) | DIST(BINOMIAL3) | DIST(BINOMIAL4) | DIST(BINOMIAL5)},
};

static uint8_t a[PQC_MAX_POLY_BYTES], b[PQC_MAX_POLY_BYTES], d[PQC_MAX_POLY_BYTES], e[PQC_MAX_POLY_BYTES];

static bool is_listed(const pqc_ring *wanted, pqc_path path)
{
    const pqc_ring *ring;
    for (size_t i = 0; (ring = pqc_get_ring(path, i)); i++)
        if (ring->n == wanted->n && ring->q == wanted->q)
            return true;
    return false;
}

/* Shows each distribution and coding of a ring under its number. */
static void formats(const char *name, const pqc_ring *ring, unsigned codings, unsigned distributions)
{
    size_t bytes = pqc_poly_bytes(ring, PQC_CODING_WORDS);
    CHECK(bytes == 2 * ring->n && pqc_has_ring(ring, PQC_PATH_CPU) && is_listed(ring, PQC_PATH_AUTO));
    CHECK(pqc_has_ring(ring, PQC_PATH_HW) == is_listed(ring, PQC_PATH_HW));
    for (unsigned i = 0; distributions >> i; i++) {
        if (!(distributions >> i & 1))
            continue;
        bool uniform = i <= PQC_DIST_UNIFORM;
        OK(pqc_poly_begin(ring, PQC_PATH_AUTO));
        OK(pqc_poly_sample(A, (pqc_distribution)i, uniform ? PQC_SHAKE128 : PQC_SHAKE256, counting, 33));
        OK(pqc_poly_store(uniform ? a : d, PQC_CODING_WORDS, A));
        OK(pqc_poly_end());
        show_digest(name, (char[]){'d', (char)('0' + i), 0}, uniform ? a : d, bytes);
    }
    for (size_t i = 0; i < ring->n; i++)
        b[2 * i] = i % 4, b[2 * i + 1] = 0;
    for (unsigned i = 0; codings >> i; i++) {
        if (!(codings >> i & 1))
            continue;
        bool small = i >= PQC_CODING_SMALL3 && i <= PQC_CODING_SMALL31;
        OK(pqc_poly_begin(ring, PQC_PATH_AUTO));
        OK(pqc_poly_load(A, PQC_CODING_WORDS, small ? b : a));
        OK(pqc_poly_store(d, (pqc_coding)i, A));
        OK(pqc_poly_load(B, (pqc_coding)i, d));
        OK(pqc_poly_store(e, PQC_CODING_WORDS, B));
        OK(pqc_poly_end());
        char label[] = {'c', (char)('0' + i / 10), (char)('0' + i % 10), 0, 0};
        show_digest(name, label, d, pqc_poly_bytes(ring, (pqc_coding)i));
        label[3] = 'w';
        show_digest(name, label, e, bytes);
    }
}

/* a * b + a, three ways. */
static void arithmetic(const char *name, const pqc_ring *ring)
{
    size_t bytes = pqc_poly_bytes(ring, PQC_CODING_WORDS);
    OK(pqc_polymul(ring, PQC_PATH_HW, d, a, b, a));
    show_digest(name, "product", d, bytes);

    OK(pqc_poly_begin(ring, PQC_PATH_HW));
    CHECK(pqc_poly_slots() >= 3 && hash_abc(PQC_SHA3_256, PQC_PATH_AUTO, 32) == PQC_ERR_BUSY);
    OK(pqc_poly_load(A, PQC_CODING_WORDS, a));
    OK(pqc_poly_load(B, PQC_CODING_WORDS, b));
    OK(pqc_poly_mul(D, A, B));
    OK(pqc_poly_add(D, D, A));
    OK(pqc_poly_store(e, PQC_CODING_WORDS, D));
    CHECK(same_bytes(d, e, bytes));

    OK(pqc_poly_load(B, PQC_CODING_WORDS, b));
    OK(pqc_poly_ntt(B, B));
    OK(pqc_poly_ntt(D, A));
    OK(pqc_poly_pointwise(D, D, B));
    OK(pqc_poly_intt(D, D));
    OK(pqc_poly_load(B, PQC_CODING_WORDS, d));
    OK(pqc_poly_sub(D, B, D));
    OK(pqc_poly_store(e, PQC_CODING_WORDS, D));
    CHECK(same_bytes(a, e, bytes));
    OK(pqc_poly_end());

    OK(pqc_poly_begin(ring, PQC_PATH_HW));
    CHECK(pqc_poly_mul(A, A, B) == PQC_ERR_USAGE && pqc_poly_end() == PQC_ERR_USAGE);
    a[1] = 0xff;
    CHECK(pqc_polymul(ring, PQC_PATH_HW, d, a, b, NULL) == PQC_ERR_RANGE);
}

static void polynomials(void)
{
    for (size_t i = 0; i < COUNT(rings); i++) {
        formats(rings[i].name, &rings[i].ring, rings[i].codings | C(MESSAGE), rings[i].distributions);
        if (rings[i].ring.q % 2)
            arithmetic(rings[i].name, &rings[i].ring);
    }
    const pqc_ring absent = {.n = 2, .q = 5};
    CHECK(!pqc_has_ring(&absent, PQC_PATH_AUTO) && !pqc_poly_bytes(&absent, PQC_CODING_WORDS));
    CHECK(pqc_poly_begin(&absent, PQC_PATH_AUTO) == PQC_ERR_UNSUPPORTED && pqc_poly_end() == PQC_ERR_USAGE);
}

static volatile unsigned interrupts, waits;

static void on_interrupt(void)
{
    pqc_isr();
    interrupts++;
}

static int go_on(void)
{
    return ++waits > 100000;
}
static int give_up(void)
{
    return 1;
}

static void interrupt(void)
{
    machine_on_pqc_interrupt(on_interrupt);
    OK(pqc_use_interrupt(go_on));
    OK(pqc_kem_keygen_derand(PQC_MLKEM1024, PQC_PATH_HW, pk, sk, counting));
    CHECK(interrupts && waits);
    OK(pqc_use_interrupt(give_up));
    CHECK(pqc_kem_keygen_derand(PQC_MLKEM1024, PQC_PATH_HW, pk, sk, counting) == PQC_ERR_HARDWARE);
    CHECK(*pqc_hardware_cause());
    OK(pqc_use_interrupt(NULL));
    OK(pqc_kem_keygen_derand(PQC_MLKEM1024, PQC_PATH_HW, pk, sk, counting));
}

int main(void)
{
    static const char *const errors[] = {"ok",    "unsupported", "length",   "key",  "ciphertext",
                                         "range", "entropy",     "hardware", "busy", "usage"};
    for (size_t i = 0; i < COUNT(errors); i++)
        CHECK(same_text(pqc_error_name(-(int)i), errors[i]));
    for (size_t i = 0; i < sizeof counting; i++)
        counting[i] = (uint8_t)i;
    OK(pqc_init());
    OK(pqc_selftest());
    hashes();
    generator();
    OK(pqc_wipe());
    sets();
    plain_calls_and_refusals();
    nist_mlkem512(), nist_mlkem768(), nist_mlkem1024();
    nist_lightsaber(), nist_saber(), nist_firesaber();
    polynomials();
    interrupt();
    print("done\n");
    return 0;
}
