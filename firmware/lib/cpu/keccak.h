/* Keccak-f[1600] in software. */
#ifndef PQC_KECCAK_H
#define PQC_KECCAK_H

#include <stdint.h>

/* Permutations so far, from which the benchmark finds the share of hashing. It wraps. */
extern uint32_t pqc_keccak_count;

void pqc_keccak_permute(uint64_t state[25]);

#endif
