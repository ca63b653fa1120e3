/* Where ML-DSA keeps its polynomials and seeds, and the product with the matrix, which is never stored.
 *
 * A function that returns an int returns 0 to go on, or else REJECTED or an error.
 */
#ifndef PQC_MLDSA_MATRIX_H
#define PQC_MLDSA_MATRIX_H

#include "backend.h"
#include "signatures.h"

#define TRY(step)                                                                                            \
    do {                                                                                                     \
        int outcome = (step);                                                                                \
        if (outcome)                                                                                         \
            return outcome;                                                                                  \
    } while (0)

/* With enough slots, the matrix goes by rows past a vector that is kept, so that each row's inverse transform
 * overlaps the next row's hashing. Only its first row goes by columns, beside the vector's transforms. With
 * few slots all rows go by columns, and only the product is kept. */
enum { BY_ROWS = OP_OVERLAPS };

/* PRODUCT holds t or w. VECTOR holds s1, y or z: by columns one polynomial at a time, and then the challenge.
 * By rows, S2 keeps the transform of s2 from one attempt to the next, or in verification that of t1.
 *
 * A transform takes up all of its slot's bank. So whatever belongs to polynomial i lies in bank i % 2, where
 * other units can work on it while the multiplier has moved on to the next. */
enum {
    PRODUCT = 0,
    VECTOR = PRODUCT + PQC_MAX_SIGN_ROWS,
    CHALLENGE = VECTOR + (BY_ROWS ? PQC_MAX_SIGN_COLUMNS : 0),
    ENTRIES = CHALLENGE + 1,
    SPARES = ENTRIES + (BY_ROWS ? 4 : 0),
    S2 = SPARES + (BY_ROWS ? 4 : 1),
    MLDSA_SLOTS = S2 + (BY_ROWS ? PQC_MAX_SIGN_ROWS : 0),
};

_Static_assert((int)OP_SLOTS >= MLDSA_SLOTS, "ML-DSA needs more slots");

/* The last three take two registers each. SEED_SECRET is rho' or rho''. */
enum { SEED_RHO, SEED_KEY, SEED_SECRET, SEED_MU = 4, SEED_COMMITMENT = 6 };
enum { LONG_SEED = 2 * PQC_SEED_BYTES };

PQC_INLINE unsigned vector_slot(unsigned j)
{
    return VECTOR + (BY_ROWS ? j : 0);
}

/* By columns, z takes the place of w once the hints are made. */
PQC_INLINE unsigned z_slot(unsigned j)
{
    return (BY_ROWS ? VECTOR : PRODUCT) + j;
}

/* A slot for the work on polynomial i of a vector. */
PQC_INLINE unsigned spare(unsigned i)
{
    return SPARES + (BY_ROWS ? i % 4 : 0);
}

/* By columns, each polynomial of t1 is used as soon as it is loaded. */
PQC_INLINE unsigned t1_slot(unsigned i)
{
    return BY_ROWS ? S2 + i : spare(i);
}

/* A slot for A[i, j], which is sampled while v[j] is transformed in the first row, and row i - 1 in the
 * others. */
PQC_INLINE unsigned entry_slot(unsigned i, unsigned j)
{
    return ENTRIES + (!BY_ROWS ? 0 : i == 0 ? (j ^ 1) % 4 : 2 * (j % 2) + i % 2);
}

/* How many of the matrix's first rows go by columns. */
PQC_INLINE unsigned early_rows(const pqc_sign_params *set)
{
    return BY_ROWS ? 1 : set->rows;
}

/* Adds A[i, j] * v[j] to row i of the product, where A[i, j] = RejNTTPoly(rho ‖ j ‖ i): algorithm 32. */
PQC_INLINE int mldsa_entry(unsigned i, unsigned j)
{
    unsigned entry = entry_slot(i, j);
    TRY(op_make_room());
    op_hash_seed(PQC_SHAKE128, SEED_RHO, 2, j | i << 8);
    op_sample(entry, PQC_DIST_UNIFORM);
    if (j == 0)
        op_pointwise(PRODUCT + i, entry, vector_slot(j));
    else
        op_pointwise_add(PRODUCT + i, entry, vector_slot(j), PRODUCT + i);
    return 0;
}

/* The product with the matrix is mldsa_column for each j, once vector_slot(j) is filled, and then mldsa_row
 * for each i. That leaves row i, as a transform, in PRODUCT + i. */
PQC_INLINE int mldsa_column(const pqc_sign_params *set, unsigned j)
{
    op_ntt(vector_slot(j), vector_slot(j));
    for (unsigned i = 0; i < early_rows(set); i++)
        TRY(mldsa_entry(i, j));
    return 0;
}

PQC_INLINE int mldsa_row(const pqc_sign_params *set, unsigned i)
{
    for (unsigned j = 0; i >= early_rows(set) && j < set->columns; j++)
        TRY(mldsa_entry(i, j));
    return 0;
}

#endif
