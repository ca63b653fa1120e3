/* A small scheme from the polynomial API: secret-key encryption whose ciphertexts can be added.
 *
 * A ciphertext is (a, b = a * s + e + m). Adding two of them, which needs no key, encrypts the XOR of their
 * messages. Here that turns a text into capitals. It shows the API; it is not a design to deploy.
 */
#include <litepqc.h>
#include <platform.h>

#define MESSAGE_BYTES 64
#define POLY_BYTES 896 /* 512 coefficients of 14 bits */
#define SEED_BYTES 32

typedef struct {
    uint8_t a[POLY_BYTES], b[POLY_BYTES];
} ciphertext;

static const pqc_ring ring = {512, 12289};

/* Three slots are enough, and every build has them. */
enum { X, Y, Z };

static void draw_small(unsigned slot, const uint8_t seed[SEED_BYTES])
{
    pqc_poly_sample(slot, PQC_DIST_GAUSSIAN_SIGMA25, PQC_SHAKE256, seed, SEED_BYTES);
}

/* Errors stick, so each function checks only its first step and its last. */
static int finish(int error)
{
    int ended = pqc_poly_end();
    return error ? error : ended;
}

static int encrypt(ciphertext *ct, const uint8_t key[SEED_BYTES], const uint8_t message[MESSAGE_BYTES])
{
    uint8_t seeds[2][SEED_BYTES];
    int error = pqc_random(&seeds[0][0], sizeof seeds);
    if (!error && !(error = pqc_poly_begin(&ring, PQC_PATH_AUTO))) {
        pqc_poly_sample(X, PQC_DIST_UNIFORM16, PQC_SHAKE128, seeds[0], SEED_BYTES);
        draw_small(Y, key);
        pqc_poly_mul(Z, X, Y); /* The small factor comes last. */
        draw_small(Y, seeds[1]);
        pqc_poly_add(Z, Z, Y);
        pqc_poly_load(Y, PQC_CODING_MESSAGE, message);
        pqc_poly_add(Z, Z, Y);
        error = pqc_poly_store(ct->a, PQC_CODING_PACKED, X);
        error = finish(error ? error : pqc_poly_store(ct->b, PQC_CODING_PACKED, Z));
    }
    pqc_zero(seeds, sizeof seeds);
    return error;
}

static int add_to(uint8_t sum[POLY_BYTES], const uint8_t term[POLY_BYTES])
{
    int error = pqc_poly_begin(&ring, PQC_PATH_AUTO);
    if (error)
        return error;
    pqc_poly_load(X, PQC_CODING_PACKED, sum);
    pqc_poly_load(Y, PQC_CODING_PACKED, term);
    pqc_poly_add(X, X, Y);
    return finish(pqc_poly_store(sum, PQC_CODING_PACKED, X));
}

static int decrypt(uint8_t message[MESSAGE_BYTES], const uint8_t key[SEED_BYTES], const ciphertext *ct)
{
    int error = pqc_poly_begin(&ring, PQC_PATH_AUTO);
    if (error)
        return error;
    pqc_poly_load(X, PQC_CODING_PACKED, ct->a);
    draw_small(Y, key);
    pqc_poly_mul(Z, X, Y);
    pqc_poly_load(X, PQC_CODING_PACKED, ct->b);
    pqc_poly_sub(X, X, Z); /* b - a * s = m + e, which rounds to m. */
    return finish(pqc_poly_store(message, PQC_CODING_MESSAGE, X));
}

static void print(const char *text)
{
    while (*text)
        platform_write((uint8_t)*text++);
}

int main(void)
{
    static const uint8_t text[MESSAGE_BYTES] = "lattices are linear";
    static const uint8_t case_bits[MESSAGE_BYTES] = "        \0   \0      ";
    static ciphertext first, second;
    uint8_t samples[PLATFORM_ENTROPY_BYTES], key[SEED_BYTES], result[MESSAGE_BYTES + 1] = {0};

    int error = pqc_init();
    if (!error && platform_entropy(samples))
        error = pqc_random_seed(samples, sizeof samples);
    error = error ? error : pqc_random(key, sizeof key);
    error = error ? error : encrypt(&first, key, text);
    error = error ? error : encrypt(&second, key, case_bits);
    error = error ? error : add_to(first.a, second.a);
    error = error ? error : add_to(first.b, second.b);
    error = error ? error : decrypt(result, key, &first);
    pqc_zero(samples, sizeof samples);
    pqc_zero(key, sizeof key);

    print(error ? pqc_error_name(error) : (const char *)result);
    print("\r\n");
    return error;
}
