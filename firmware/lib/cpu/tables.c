/* The one copy of the generated tables. */
#include "arithmetic.h"
#include "wide.h"

#include <generated/pqc_cpu_tables.h>
