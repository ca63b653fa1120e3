/* The serial console; see docs/console.md. */
#include "commands.h"
#include "terminal.h"

int main(void)
{
    boot();
    for (;;)
        if (terminal_read_request())
            answer();
}
