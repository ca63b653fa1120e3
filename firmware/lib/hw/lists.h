/* An operation of a scheme that encrypts or encapsulates, as one `run` command.
 *
 * generated/pqc_lists.h has the commands that each template issues, recorded when the library was generated.
 * Base n of a list is the template's nth buffer.
 */
#ifndef PQC_HW_LISTS_H
#define PQC_HW_LISTS_H

#include "../base/sets.h"
#include "registers.h"

typedef struct {
    _Alignas(16) uint32_t run; /* The first word of the command. */
    const uint32_t *words;
    int invalid; /* As in op_end. */
} pqc_list;

/* An entry of a table. Only the lists of the sets that are kept get linked. */
#define PQC_LIST(set, run, words, invalid)                                                                   \
    [(set) - PQC_SET_FIRST] = {run, (PQC_SETS) >> (set) & 1 ? words : NULL, invalid}

extern const pqc_list pqc_encryption_keygen_lists[], pqc_encryption_encrypt_lists[],
    pqc_encryption_decrypt_lists[];
extern const pqc_list pqc_kem_keygen_lists[], pqc_kem_encaps_lists[], pqc_kem_decaps_lists[];

PQC_INLINE void pqc_start_list(const pqc_list *list, const void *first, const void *second, const void *third)
{
    pqc_put(list->run);
    pqc_put(pqc_address(list->words));
    pqc_put(pqc_address(first));
    pqc_put(pqc_address(second));
    pqc_put(pqc_address(third));
}

/* Each is the template's function of that name, with the set's list before its arguments. */

PQC_INLINE int pqc_run_keygen(const pqc_list *list, const pqc_params *set, uint8_t *pk, uint8_t *sk,
                              const uint8_t *seed)
{
    pqc_start_list(list, pk, sk, seed);
    PQC_BARRIER(); /* What follows runs beside the list, so none of it should come first. */
    return pqc_driver_end(list->invalid, pk, set->info.pk_bytes, sk, set->info.sk_bytes);
}

PQC_INLINE int pqc_run_encrypt(const pqc_list *list, const pqc_params *set, uint8_t *ct, const uint8_t *pk,
                               const uint8_t *msg, const uint8_t *coins)
{
    pqc_start_list(list, ct, pk, msg);
    pqc_put(pqc_address(coins));
    PQC_BARRIER();
    return pqc_driver_end(list->invalid, ct, set->info.ct_bytes, NULL, 0);
}

PQC_INLINE int pqc_run_decrypt(const pqc_list *list, const pqc_params *set, uint8_t *msg, const uint8_t *sk,
                               const uint8_t *ct)
{
    pqc_start_list(list, msg, sk, ct);
    PQC_BARRIER();
    return pqc_driver_end(list->invalid, msg, set->info.msg_bytes, NULL, 0);
}

PQC_INLINE int pqc_run_encaps(const pqc_list *list, const pqc_params *set, uint8_t *ct, uint8_t *ss,
                              const uint8_t *pk, const uint8_t *coins)
{
    pqc_start_list(list, ct, ss, pk);
    pqc_put(pqc_address(coins));
    PQC_BARRIER();
    return pqc_driver_end(list->invalid, ct, set->info.ct_bytes, ss, PQC_SS_BYTES);
}

PQC_INLINE int pqc_run_decaps(const pqc_list *list, const pqc_params *set, uint8_t *ss, const uint8_t *sk,
                              const uint8_t *ct, uint8_t *scratch)
{
    (void)set;
    pqc_start_list(list, ss, sk, ct);
    pqc_put(pqc_address(scratch));
    PQC_BARRIER();
    return pqc_driver_end(list->invalid, ss, PQC_SS_BYTES, NULL, 0);
}

#endif
