/* What the library knows of each parameter set and ring. */
#ifndef PQC_SETS_H
#define PQC_SETS_H

#include "options.h"

/* A ring's place in pqc_rings, and in the coprocessor's list. */
typedef struct {
    uint8_t table, hw;
} pqc_ring_id;

/* Masks of pqc_coding and pqc_distribution values. A path that lacks the ring has no codings. */
typedef struct {
    uint32_t codings, distributions;
} pqc_formats;

typedef struct {
    pqc_ring ring;
    pqc_ring_id id;
    uint8_t coding_bits[PQC_SIZED_CODINGS]; /* For each coefficient, or 0 if no path has that coding here. */
    pqc_formats hw, cpu;
} pqc_ring_info;

/* A set's descriptor, in one cache line. A field is 0 unless the set's class in Python has it too. */
typedef struct {
    _Alignas(32) pqc_ring_id ring;
    uint16_t poly_bytes;  /* One polynomial in PQC_CODING_PACKED. */
    uint16_t u_bytes;     /* One polynomial in coding `u`. */
    uint8_t tag;          /* The byte that R-LWE hashes after its seed. */
    uint8_t rank;         /* Polynomials in a vector. */
    uint8_t noise;        /* The distribution of the secret. */
    uint8_t secret, u, v; /* The codings of the secret, and of the two parts of a ciphertext. */
    pqc_set_info info;
} pqc_params;

extern const pqc_params pqc_sets[];
extern const pqc_ring_info pqc_rings[PQC_RING_COUNT];

/* Whether a set that exists is in a mask of sets, such as PQC_KEM_SETS. */
PQC_INLINE bool pqc_is_among(pqc_set set, unsigned among)
{
    return among >> set & 1;
}

PQC_INLINE const pqc_params *pqc_params_of(pqc_set set)
{
    return &pqc_sets[set - PQC_SET_FIRST];
}

/* NULL unless `set` is one of the mask `among`. */
PQC_INLINE const pqc_params *pqc_find_set(pqc_set set, unsigned among)
{
    return (unsigned)set <= PQC_SET_LAST && pqc_is_among(set, among) ? pqc_params_of(set) : NULL;
}

/* NULL if the library does not know the ring. */
PQC_INLINE const pqc_ring_info *pqc_find_ring(const pqc_ring *ring)
{
    for (const pqc_ring_info *known = pqc_rings; ring && known < pqc_rings + PQC_RING_COUNT; known++)
        if (known->ring.n == ring->n && known->ring.q == ring->q)
            return known;
    return NULL;
}

PQC_INLINE unsigned pqc_ring_paths(const pqc_ring_info *ring)
{
    return PQC_PATHS(PQC_HW && ring->hw.codings, ring->cpu.codings);
}

PQC_INLINE size_t pqc_coded_bytes(const pqc_ring_info *ring, pqc_coding coding)
{
    return ring->ring.n / 8 * ring->coding_bits[coding];
}

/* The one of `paths` that `path` asks for, or 0. */
PQC_INLINE unsigned pqc_choose(pqc_path path, unsigned paths)
{
    if ((unsigned)path <= PQC_PATH_HW && (paths & PQC_PATH_HW))
        return PQC_PATH_HW;
    return path == PQC_PATH_AUTO || path == PQC_PATH_CPU ? paths & PQC_PATH_CPU : 0;
}

/* The same for a set that exists. */
PQC_INLINE unsigned pqc_choose_for(pqc_set set, pqc_path path)
{
    if ((unsigned)path <= PQC_PATH_HW && (((PQC_SETS)&PQC_HW_SETS) >> set & 1))
        return PQC_PATH_HW;
    return pqc_choose(path, PQC_PATHS(false, (PQC_SETS) >> set & 1));
}

#endif
