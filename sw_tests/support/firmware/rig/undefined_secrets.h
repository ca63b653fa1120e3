/* Included first in a build whose secrets are undefined memory to valgrind. */
#include <valgrind/memcheck.h>

#define RIG_VALGRIND
#define PQC_DECLASSIFY(data, length) ((void)VALGRIND_MAKE_MEM_DEFINED(data, length))
