/* A user's firmware with every kind of definition. It prints them, changes them, and reboots on an 'R'. */
#include <litepqc.h>
#include <litepqc/platform.h>
#include <stdlib.h>

#define IN(name) __attribute__((section(name)))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

IN(".keys") volatile int dotted = 1;
IN("keys") volatile int undotted = 2;
IN(".text.misnamed") volatile int among_code = 3;
IN(".rodata.misnamed") volatile int among_constants = 4;
IN(".odd") volatile char odd[3] = {0, 0, 5};
ALIGNED(1024) volatile int aligned_data = 6;
ALIGNED(512) IN(".far") volatile int aligned_named = 7;
_Thread_local volatile int local = 8;
ALIGNED(256) _Thread_local volatile int aligned_local = 9;
IN(".own_locals") _Thread_local volatile int named_local = 10;
extern volatile int in_mixed, in_dotted_mixed;

ALIGNED(2048) volatile int aligned_zero;
IN(".zeros") volatile int named_zero;
IN(".noinit") volatile int uninitialised;
_Thread_local volatile int local_zero;

IN(".pubkey") const int constant = 21;
IN("mixed") const int before_a_variable = 22;
IN(".mixed") const int before_a_dotted_variable = 23;

/* A table that the linker gathers from both files. */
__attribute__((used)) IN("table") static const int entry = 100;
extern const int __start_table[], __stop_table[];

__attribute__((noinline)) IN(".ramfunc") static int dotted_function(int x)
{
    return x + dotted;
}

__attribute__((noinline)) IN("fast") static int undotted_function(int x)
{
    return x + undotted;
}

__attribute__((constructor)) static void construct_last(void)
{
    uint8_t byte;
    printf("last, random %d\n", pqc_random(&byte, 1));
}

__attribute__((constructor(2000))) static void construct_second(void)
{
    printf("second, ");
}

__attribute__((destructor)) static void destruct_first(void)
{
    printf("first, ");
}

__attribute__((destructor(2000))) static void destruct_second(void)
{
    printf("second, ");
    exit(9);
}

/* Through a pointer that the compiler cannot follow, so that the value and the address are the real ones. */
static int stored(const volatile int *pointer)
{
    __asm__("" : "+r"(pointer));
    return *pointer;
}

static unsigned long misalignment(const volatile int *pointer, unsigned bytes)
{
    __asm__("" : "+r"(pointer));
    return (uintptr_t)pointer % bytes;
}

int main(void)
{
    printf("functions %d %d\n", dotted_function(odd[0] + 30), undotted_function(odd[0] + 30));
    printf("constants %d %d %d\n", stored(&constant), stored(&before_a_variable),
           stored(&before_a_dotted_variable));
    printf("table %d, sum %d\n", __stop_table - __start_table, __start_table[0] + __start_table[1]);
    printf("misaligned %lu\n", misalignment(&aligned_data, 1024) | misalignment(&aligned_named, 512) |
                                   misalignment(&aligned_local, 256) | misalignment(&aligned_zero, 2048));

    volatile int *variables[] = {
        &dotted,          &undotted,     &among_code,    &among_constants, &aligned_data,
        &aligned_named,   &local,        &aligned_local, &named_local,     &in_mixed,
        &in_dotted_mixed, &aligned_zero, &named_zero,    &uninitialised,   &local_zero,
    };
    printf("variables %d", odd[2]++);
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        printf(" %d", *variables[i]);
        *variables[i] = -1;
    }
    printf("\n");

    if (platform_read() == 'R')
        platform_reboot();
    return 0;
}
