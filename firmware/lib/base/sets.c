/* Questions about the sets and rings of this build. */
#include "sets.h"

#include <generated/pqc_sets.h>

const pqc_set_info *pqc_get_set(pqc_set set)
{
    const pqc_params *p = pqc_find_set(set, PQC_KNOWN_SETS);
    return p ? &p->info : NULL;
}

bool pqc_has_set(pqc_set set, pqc_path path)
{
    return pqc_get_set(set) && pqc_choose_for(set, path);
}

const pqc_ring *pqc_get_ring(pqc_path path, size_t index)
{
    for (size_t i = 0; i < PQC_RING_COUNT; i++)
        if (pqc_choose(path, pqc_ring_paths(&pqc_rings[i])) && index-- == 0)
            return &pqc_rings[i].ring;
    return NULL;
}

bool pqc_has_ring(const pqc_ring *ring, pqc_path path)
{
    const pqc_ring_info *info = pqc_find_ring(ring);
    return info && pqc_choose(path, pqc_ring_paths(info));
}

size_t pqc_poly_bytes(const pqc_ring *ring, pqc_coding coding)
{
    const pqc_ring_info *info = pqc_find_ring(ring);
    return info && (unsigned)coding < PQC_CODINGS ? pqc_coded_bytes(info, coding) : 0;
}
