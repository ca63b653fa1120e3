#include <litepqc/mlkem512.h>

#include "nist_user.h"

NIST_USER(nist_mlkem512, PQC_MLKEM512, "ML-KEM-512", 800, 1632, 768)
