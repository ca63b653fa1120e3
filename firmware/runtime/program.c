/* What runs before and after a user's main, and when it crashes. */
#include <generated/csr.h>
#include <litepqc.h>
#include <litepqc/platform.h>
#include <system.h>

#include "last_words.h"
#include "machine.h"

#define EBREAK 0x00100073

/* Values of mcause. The SoC raises the three page faults for an address outside its memory map. */
enum {
    MISALIGNED_JUMP = 0,
    ILLEGAL_INSTRUCTION = 2,
    MISALIGNED_LOAD = 4,
    MISALIGNED_STORE = 6,
    ECALL = 11,
    FETCH_PAGE_FAULT = 12,
    LOAD_PAGE_FAULT = 13,
    STORE_PAGE_FAULT = 15,
};

static void begin_last_words(void)
{
    platform_interrupts(false);
#ifdef CSR_SIM_IDLE_ADDR
    for (unsigned i = 0; i < LAST_WORDS_MARK_BYTES; i++)
        platform_write(last_words_mark(i));
#endif
}

static void start_library(void)
{
    if (pqc_init()) {
        begin_last_words();
        printf("crash: pqc_init failed: %s\n", pqc_hardware_cause());
        uart_ignore_input(); /* A reboot would only fail in the same way. */
    }
    /* The first draw seeds the generator. If it fails, so does each call of the program's that needs it. */
    uint8_t unused;
    if (pqc_random(&unused, sizeof unused) == 0)
        pqc_zero(&unused, sizeof unused);
}

/* So that constructors may use the library. */
__attribute__((used,
               section(".preinit_array"))) static void (*const before_constructors)(void) = start_library;

void machine_exit(int status)
{
    begin_last_words();
    /* LiteX's bus answers in such a peripheral's place, and the CPU does not trap. */
    if (ctrl_bus_errors_read())
        printf("crash: a peripheral did not answer, and the bus timed out\n");
    else
        printf("exit: status %d\n", status);
    uart_ignore_input();
}

/* `litepqc run` looks up the function and the line of an address that ends the report. */
static _Noreturn void end_report_at(unsigned long instruction)
{
    printf(" at 0x%08lx\n", instruction);
    platform_reboot();
}

/* Called by stack_check.S. */
_Noreturn void program_stack_overflow(unsigned long instruction)
{
    begin_last_words();
    printf("crash: stack overflow");
    end_report_at(instruction);
}

static const char *trap_name(unsigned long cause, unsigned long value)
{
    switch (cause) {
    case MISALIGNED_JUMP:
        return "misaligned jump";
    case ILLEGAL_INSTRUCTION: /* This CPU has no breakpoints, so ebreak is one too. */
        return value == EBREAK ? "__builtin_trap, a null pointer, or an array too long for the stack"
                               : "illegal instruction";
    case MISALIGNED_LOAD:
        return "misaligned load";
    case MISALIGNED_STORE:
        return "misaligned store";
    case ECALL:
        return "ecall";
    default:
        return "unknown cause";
    }
}

void machine_exception(uint32_t return_address)
{
    unsigned long cause = csrr(mcause), value = csrr(mtval);
    begin_last_words();
    if (cause == FETCH_PAGE_FAULT && return_address == value) {
        printf("crash: return to invalid address 0x%08lx\n", value);
        platform_reboot();
    }
    if (cause == FETCH_PAGE_FAULT) {
        /* mepc is the invalid address itself. The last call is the best clue to where the jump was. */
        printf("crash: jump to invalid address 0x%08lx after the call", value);
        end_report_at(return_address - 4);
    }
    if (cause == LOAD_PAGE_FAULT || cause == STORE_PAGE_FAULT) {
        const char *access = cause == LOAD_PAGE_FAULT ? "load from" : "store to";
        printf("crash: %s invalid address 0x%08lx by the instruction", access, value);
    } else {
        printf("crash: CPU trap (%s)", trap_name(cause, value));
    }
    end_report_at(csrr(mepc));
}
