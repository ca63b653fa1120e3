/* The serial console; see docs/console.md. */
#include "commands.h"
#include "terminal.h"

int main(void)
{
    boot();
    for (;;)
        answer(terminal_read_line());
}
