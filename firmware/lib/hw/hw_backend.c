/* The coprocessor back end: schemes/interface.h as commands, written to the queue without waiting. */
#include "../options.h"

#if PQC_HW

#define NAME(name) pqc_hw_##name
#define SETS ((PQC_SETS) & PQC_HW_SETS)
#define SLOTS PQC_HW_SLOTS
#define SCRATCH_SLOTS PQC_HW_TRANSFORMS
#define TRANSFORMS PQC_HW_TRANSFORMS
#define TWIN_PRODUCTS PQC_HW_TWIN_PRODUCTS
#define OVERLAPS 1

#if PQC_HW_KECCAK && PQC_HW_DMA
#define OP PQC_INLINE
#else
#define OP static inline
#endif

#if PQC_HW_KECCAK
#include "with_keccak.h"
#else
#include "without_keccak.h"
#endif

#include "../schemes/all.h"

#endif
