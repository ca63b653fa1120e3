/* Uses what hardware.py adds, and then makes the stray access that the input names. */
#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>
#include <litepqc/platform.h>
#include <stdio.h>

#define WORD(address) (*(volatile uint32_t *)(address))

static volatile uint8_t beyond_the_usual_ram[116 * 1024];

int main(void)
{
    wrapper_operand_write(3);
    WORD(SCRATCH_BASE + SCRATCH_SIZE - 4) = 21;
    WORD(BUFFER_BASE + BUFFER_SIZE - 4) = 22;
    beyond_the_usual_ram[sizeof beyond_the_usual_ram - 1] = 23;
    printf("%d %lu %lu ", LEVEL, wrapper_result_read(), WORD(TABLE_BASE + 4));
    printf("%lu %lu ", WORD(SCRATCH_BASE + SCRATCH_SIZE - 4), WORD(BUFFER_BASE + BUFFER_SIZE - 4));
    printf("%d\n", beyond_the_usual_ram[sizeof beyond_the_usual_ram - 1]);

    if (platform_read() == 's')
        WORD(SCRATCH_BASE + SCRATCH_SIZE) = 0;
    return 0;
}
