/* Everything that is written once and compiled for each back end. See interface.h. */
#include "hash.h"
#include "poly.h"
#include "rlwe.h"
#include "saber.h"

/* ML-KEM's keys are transforms, so no other kind of multiplier can run it. */
#if TRANSFORMS
#include "mlkem.h"
#endif

_Static_assert(!(SETS & PQC_MLKEM_SETS) || TRANSFORMS, "ML-KEM needs the NTT multiplier");
_Static_assert(!(SETS & (PQC_MLKEM_SETS | PQC_SABER_SETS)) || SLOTS >= KEM_SLOTS, "the KEMs need 10 slots");
