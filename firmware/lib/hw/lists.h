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

#endif
