/* What runs before and after a user's main, and when it crashes.
 *
 * The linker's --wrap puts the two __wrap_ functions in the place of those that the platform calls.
 */
#include <generated/csr.h>
#include <litepqc.h>
#include <litepqc/platform.h>
#include <stdlib.h>
#include <system.h>

#include "last_words.h"
#include "machine.h"

#define EBREAK 0x00100073

int __real_main(void);

static void begin_last_words(void)
{
    platform_interrupts(false);
#ifdef CSR_SIM_IDLE_ADDR
    for (unsigned i = 0; i < LAST_WORDS_MARK_BYTES; i++)
        platform_write(last_words_mark(i));
#endif
}

int __wrap_main(void)
{
    /* The first draw seeds the generator. What fails here fails again in the call of main's that needs it. */
    uint8_t unused;
    if (pqc_init() == 0 && pqc_random(&unused, sizeof unused) == 0)
        pqc_zero(&unused, sizeof unused);
    exit(__real_main());
}

void exit(int status)
{
    begin_last_words();
    /* LiteX's bus answers in its place, and the CPU does not trap. */
    if (ctrl_bus_errors_read())
        printf("crash: a peripheral did not answer, and the bus timed out\n");
    else
        printf("exit: status %d\n", status);
    uart_ignore_input();
}

static _Noreturn void crash(const char *cause, unsigned long address)
{
    begin_last_words();
    printf("crash: %s at 0x%08lx\n", cause, address);
    platform_reboot();
}

/* Called by stack_check.S. */
_Noreturn void program_stack_overflow(unsigned long address)
{
    crash("stack overflow", address);
}

_Noreturn void __wrap_machine_exception(void)
{
    static const char *const causes[] = {
        [0] = "CPU trap (misaligned jump)", [2] = "CPU trap (illegal instruction)",
        [4] = "CPU trap (misaligned load)", [6] = "CPU trap (misaligned store)",
        [11] = "CPU trap (ecall)",
    };
    static const char *const stray_accesses[] = {
        [12] = "jump to", [13] = "load from", [15] = "store to",
    };
    unsigned long cause = csrr(mcause);
    if (cause < sizeof stray_accesses / sizeof *stray_accesses && stray_accesses[cause]) {
        char text[48];
        snprintf(text, sizeof text, "%s invalid address 0x%08lx", stray_accesses[cause], csrr(mtval));
        crash(text, csrr(mepc));
    }
    if (cause == 2 && csrr(mtval) == EBREAK) /* This CPU has no breakpoints. */
        crash("CPU trap (__builtin_trap, a null pointer, or an array too long for the stack)", csrr(mepc));
    bool named = cause < sizeof causes / sizeof *causes && causes[cause];
    crash(named ? causes[cause] : "CPU trap (access fault)", csrr(mepc));
}
