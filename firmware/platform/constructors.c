/* What C runs around main: the functions that firmware.ld collects from every file. */
#include <stddef.h>

#include "machine.h"

typedef void (*function)(void);

extern const function __preinit_array_start[], __init_array_end[];
extern const function __fini_array_start[], __fini_array_end[];

/* By numbers, since the compiler may take it for granted that two arrays have different addresses. */
static size_t count(const function *start, const function *end)
{
    return ((uintptr_t)end - (uintptr_t)start) / sizeof(function);
}

/* .init_array follows right behind .preinit_array. */
void machine_construct(void)
{
    for (size_t i = 0; i < count(__preinit_array_start, __init_array_end); i++)
        __preinit_array_start[i]();
}

/* picolibc's exit calls this. With its own version, a destructor that calls exit would start them all again.
 */
void __libc_fini_array(void)
{
    static size_t begun;
    size_t all = count(__fini_array_start, __fini_array_end);
    while (begun < all)
        __fini_array_start[all - ++begun]();
}
