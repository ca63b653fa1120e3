/* An ML-KEM-768 exchange on the coprocessor, in firmware that is otherwise LiteX's. */
#include <stdio.h>

#include <generated/csr.h>
#include <irq.h>
#include <libbase/uart.h>
#include <litepqc.h>

static uint8_t pk[PQC_MLKEM768_PK_BYTES], sk[PQC_MLKEM768_SK_BYTES], ct[PQC_MLKEM768_CT_BYTES];

static void show(const char *name, const uint8_t secret[PQC_SS_BYTES])
{
    printf("%s=", name);
    for (int i = 0; i < PQC_SS_BYTES; i++)
        printf("%02x", secret[i]);
    printf("\n");
}

int main(void)
{
    irq_setmask(0);
    irq_setie(1);
    uart_init();

    /* Fixed, so that the output can be checked. Real firmware seeds pqc_random and drops the _derand. */
    static const uint8_t seed[PQC_MLKEM768_SEED_BYTES] = {1}, coins[PQC_COINS_BYTES] = {2};
    uint8_t sent[PQC_SS_BYTES], received[PQC_SS_BYTES];
    int error = pqc_init();
    sim_trace_enable_write(1); /* With --trace, the waveform covers the exchange alone. */
    if (!error)
        error = pqc_kem_keygen_derand(PQC_MLKEM768, PQC_PATH_HW, pk, sk, seed);
    if (!error)
        error = pqc_kem_encaps_derand(PQC_MLKEM768, PQC_PATH_HW, ct, sent, pk, coins);
    if (!error)
        error = pqc_kem_decaps(PQC_MLKEM768, PQC_PATH_HW, received, sk, ct);
    sim_trace_enable_write(0);
    if (error) {
        printf("error %s: %s\n", pqc_error_name(error), pqc_hardware_cause());
    } else {
        show("sent", sent);
        show("received", received);
    }

    uart_sync();
    sim_finish_finish_write(1);
    return 0;
}
