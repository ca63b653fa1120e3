/* What a load raises when a coefficient is invalid. */
#ifndef PQC_BASE_FLAGS_H
#define PQC_BASE_FLAGS_H

enum { UNCHECKED = 0, BAD_INPUT = 1, BAD_CIPHERTEXT = 2 };

#endif
