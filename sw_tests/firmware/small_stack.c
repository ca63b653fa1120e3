/* The self-test and a key generation with little stack, or with a fault in one output of the coprocessor.
 *
 * A request is the bytes of stack to leave above the variables, whether to run the self-test, a path, and the
 * output to spoil.
 */
#include <call.h>
#include <platform.h>
#include <string.h>

enum { NOTHING, PK, SK_HEAD, SK_TAIL, CT, SENT, RECEIVED, REJECTED };

static uint8_t pk[PQC_MLKEM768_PK_BYTES], sk[PQC_MLKEM768_SK_BYTES];
static uint8_t path, spoilt, decapsulations;
static int8_t statuses[4];

__typeof__(pqc_hw_mlkem_keygen) __real_pqc_hw_mlkem_keygen, __wrap_pqc_hw_mlkem_keygen;
__typeof__(pqc_hw_mlkem_encaps) __real_pqc_hw_mlkem_encaps, __wrap_pqc_hw_mlkem_encaps;
__typeof__(pqc_hw_mlkem_decaps) __real_pqc_hw_mlkem_decaps, __wrap_pqc_hw_mlkem_decaps;

/* The fault in the public key is one that its copy in the private key does not share. */
int __wrap_pqc_hw_mlkem_keygen(const pqc_params *p, uint8_t *pk_out, uint8_t *sk_out, const uint8_t *seed)
{
    int result = __real_pqc_hw_mlkem_keygen(p, pk_out, sk_out, seed);
    pk_out[0] ^= spoilt == PK && pk_out < sk_out;
    sk_out[0] ^= spoilt == SK_HEAD;
    sk_out[sizeof sk - 1] ^= spoilt == SK_TAIL;
    return result;
}

int __wrap_pqc_hw_mlkem_encaps(const pqc_params *p, uint8_t *ct, uint8_t *ss, const uint8_t *key,
                               const uint8_t *coins)
{
    int result = __real_pqc_hw_mlkem_encaps(p, ct, ss, key, coins);
    ct[PQC_MLKEM768_CT_BYTES - 1] ^= spoilt == CT;
    ss[0] ^= spoilt == SENT;
    return result;
}

int __wrap_pqc_hw_mlkem_decaps(const pqc_params *p, uint8_t *ss, const uint8_t *key, const uint8_t *ct,
                               uint8_t *scratch)
{
    int result = __real_pqc_hw_mlkem_decaps(p, ss, key, ct, scratch);
    ss[0] ^= spoilt == RECEIVED + decapsulations++;
    return result;
}

static void send(const void *data, size_t length)
{
    for (size_t i = 0; i < length; i++)
        platform_write(((const uint8_t *)data)[i]);
}

/* Lets the stack grow until only `room` bytes are left, and goes on there. */
__attribute__((noinline)) static void with_room(size_t room, bool tests)
{
    static const uint8_t entropy[32] = {1};
    volatile uint8_t taken[pqc_stack_pointer() - (uintptr_t)_ebss - room];
    taken[0] = 0;
    statuses[0] = (int8_t)pqc_random_seed(entropy, sizeof entropy);
    statuses[1] = (int8_t)(tests ? pqc_selftest() : 0);
    statuses[2] = (int8_t)pqc_kem_keygen(PQC_MLKEM768, path, pk, sk);
    statuses[3] = (int8_t)taken[0];
}

int main(void)
{
    for (;;) {
        size_t room = (size_t)platform_read();
        room |= (size_t)platform_read() << 8;
        bool tests = platform_read();
        path = (uint8_t)platform_read();
        spoilt = (uint8_t)platform_read();
        decapsulations = 0;
        with_room(room, tests);
        send(statuses, 3);
        send(sk, 32);
        send(pqc_hardware_cause(), strlen(pqc_hardware_cause()));
        send("\n", 1);
    }
}
