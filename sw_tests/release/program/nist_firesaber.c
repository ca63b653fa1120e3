#include <litepqc/firesaber.h>

#include "nist_user.h"

NIST_USER(nist_firesaber, PQC_FIRESABER, "FireSaber", 1312, 3040, 1472)
