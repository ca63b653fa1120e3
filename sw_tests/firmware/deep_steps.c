/* A polynomial program that begins with stack to spare, and goes on with too little. It prints each status.
 */
#include <call.h>
#include <platform.h>

#define ROOM 600

__attribute__((noinline)) static void step_and_end_with_little_room(void)
{
    volatile uint8_t taken[pqc_stack_pointer() - (uintptr_t)_ebss - ROOM];
    taken[0] = (uint8_t)pqc_poly_add(0, 1, 2);
    taken[1] = (uint8_t)pqc_poly_end();
    platform_write(taken[0]);
    platform_write(taken[1]);
}

int main(void)
{
    const pqc_ring ring = {256, 3329};
    platform_write((uint8_t)pqc_poly_begin(&ring, PQC_PATH_CPU));
    step_and_end_with_little_room();
    platform_write((uint8_t)pqc_poly_end());
    platform_write((uint8_t)pqc_poly_begin(&ring, PQC_PATH_CPU));
    for (;;)
        platform_read();
}
