#include <litepqc/lightsaber.h>

#include "nist_user.h"

NIST_USER(nist_lightsaber, PQC_LIGHTSABER, "LightSaber", 672, 1568, 736)
