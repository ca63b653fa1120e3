#include <litepqc/mlkem768.h>

#include "nist_user.h"

NIST_USER(nist_mlkem768, PQC_MLKEM768, "ML-KEM-768", 1184, 2400, 1088)
