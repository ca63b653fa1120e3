/* An operation of a scheme that encrypts or encapsulates, as one `run` command.
 *
 * generated/pqc_lists.h has the commands that each template issues, recorded when the library was generated.
 * Base n of a list is the template's nth buffer. A list that draws has the generator's state for its seed.
 */
#ifndef PQC_HW_LISTS_H
#define PQC_HW_LISTS_H

#include "../base/sets.h"
#include "draw.h"
#include "registers.h"

/* All that a call needs to know of its set, within one cache line. */
typedef struct {
    _Alignas(16) uint32_t run; /* The first word of the command. */
    const uint32_t *words;
    int invalid; /* These three are as in op_end. */
    uint16_t first_length, second_length;
} pqc_list;

/* An entry of a table. Only the lists of the sets that are kept get linked. */
#define PQC_LIST(set, run, words, ...)                                                                       \
    [(set) - PQC_SET_FIRST] = {run, (PQC_SETS) >> (set) & 1 ? words : NULL, __VA_ARGS__}

/* Has the coprocessor fetch the list. The bases come next, and it starts once it has them all. */
PQC_INLINE void pqc_list_begin(const pqc_list *list)
{
    pqc_put(list->run);
    pqc_put(pqc_address(list->words));
}

/* Follows the last base. */
PQC_INLINE void pqc_list_go(void)
{
    PQC_BARRIER(); /* What follows runs beside the list, so none of it should come first. */
}

/* The same for a list that draws, whose last base this gives. The CPU makes step 1 of draw.h while the list
 * is on its way, unless it `is_prepared`. It then waits here, because fetching more code would hold up the
 * DMA. */
PQC_INLINE void pqc_list_go_drawing(bool is_prepared)
{
    if (!is_prepared)
        pqc_draw_prepare();
    pqc_put(pqc_address(&pqc_generator));
    pqc_list_go();
    /* A look for the receipt takes a whole flush of the cache, and the later the CPU sees it, the more step 3
     * gets in the way of the operation's stores. On our SoC this pause makes a look end just after it comes.
     * With two sponges the shortest operations would end before the CPU does. */
    for (unsigned turns = PQC_HW_SPONGES > 1 ? 0 : 20; turns; turns--)
        PQC_BARRIER();
    pqc_draw_await_receipt();
}

#endif
