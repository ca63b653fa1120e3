/* What runs before and after a user's main, and when it crashes. It avoids printf, which is large. */
#include <assert.h>
#include <generated/csr.h>
#include <litepqc.h>
#include <litepqc/platform.h>
#include <stdlib.h>
#include <system.h>
#include <unistd.h>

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

static void say_decimal(int value)
{
    char digits[sizeof "-2147483648"];
    machine_say(itoa(value, digits, 10));
}

static void start_library(void)
{
    if (pqc_init()) {
        begin_last_words();
        machine_say("crash: pqc_init failed: ");
        machine_say(pqc_hardware_cause());
        machine_say("\n");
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

void machine_end(int status)
{
    exit(status);
}

void _exit(int status)
{
    begin_last_words();
    /* LiteX's bus answers in such a peripheral's place, and the CPU does not trap. */
    if (ctrl_bus_errors_read()) {
        machine_say("crash: a peripheral did not answer, and the bus timed out");
    } else {
        machine_say("exit: status ");
        say_decimal(status);
    }
    machine_say("\n");
    uart_ignore_input();
}

static _Noreturn void end_report(void)
{
    machine_say("\n");
    platform_reboot();
}

/* `litepqc run` looks up the function and the line of an address that ends the report. */
static _Noreturn void end_report_at(unsigned long instruction)
{
    machine_report(" at 0x", instruction);
    end_report();
}

/* picolibc's would raise a signal, and there are none. */
__attribute__((weak)) void abort(void)
{
    begin_last_words();
    machine_say("crash: abort");
    end_report_at((uintptr_t)__builtin_return_address(0) - 4);
}

__attribute__((weak)) void __assert_func(const char *file, int line, const char *function,
                                         const char *condition)
{
    begin_last_words();
    machine_say("crash: assert(");
    machine_say(condition);
    machine_say(") failed, in ");
    machine_say(function ? function : "a function");
    machine_say(" (");
    machine_say(file);
    machine_say(":");
    say_decimal(line);
    machine_say(")");
    end_report();
}

/* Called by stack_check.S. */
_Noreturn void program_stack_overflow(unsigned long instruction)
{
    begin_last_words();
    machine_say("crash: stack overflow");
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
        machine_report("crash: return to invalid address 0x", value);
        end_report();
    }
    if (cause == FETCH_PAGE_FAULT) {
        /* mepc is the invalid address itself. The last call is the best clue to where the jump was. */
        machine_report("crash: jump to invalid address 0x", value);
        machine_say(" after the call");
        end_report_at(return_address - 4);
    }
    if (cause == LOAD_PAGE_FAULT || cause == STORE_PAGE_FAULT) {
        machine_say(cause == LOAD_PAGE_FAULT ? "crash: load from" : "crash: store to");
        machine_report(" invalid address 0x", value);
        machine_say(" by the instruction");
    } else {
        machine_say("crash: CPU trap (");
        machine_say(trap_name(cause, value));
        machine_say(")");
    }
    end_report_at(csrr(mepc));
}
