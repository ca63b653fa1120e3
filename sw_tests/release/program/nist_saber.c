#include <litepqc/saber.h>

#include "nist_user.h"

NIST_USER(nist_saber, PQC_SABER, "Saber", 992, 2304, 1088)
