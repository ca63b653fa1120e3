/* The linker meets this file after main.c. */
#include <stdio.h>

__attribute__((section("mixed"))) volatile int in_mixed = 11;
__attribute__((section(".mixed"))) volatile int in_dotted_mixed = 12;
__attribute__((used, section("table"))) static const int entry = 20;

__attribute__((constructor(300))) static void construct_first(void)
{
    printf("constructed first, ");
}

__attribute__((destructor(300))) static void destruct_last(void)
{
    printf("last\n");
}
