#include <litepqc/mlkem1024.h>

#include "nist_user.h"

NIST_USER(nist_mlkem1024, PQC_MLKEM1024, "ML-KEM-1024", 1568, 3168, 1568)
