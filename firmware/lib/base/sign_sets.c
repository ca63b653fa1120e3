/* Questions about the signature sets of this build. */
#include "sign_sets.h"

#include <generated/pqc_sign_sets.h>

unsigned pqc_sign_attempts;

const pqc_sign_set_info *pqc_get_sign_set(pqc_sign_set set)
{
    const pqc_sign_params *p = pqc_find_sign_set(set);
    return p ? &p->info : NULL;
}

bool pqc_has_sign_set(pqc_sign_set set, pqc_path path)
{
    return pqc_find_sign_set(set) && pqc_choose_for_signing(set, path);
}
