// Clocks the SoC until its firmware finishes, and prints what that writes to its console.
#include <cstdio>

#include "Vsim.h"

int main()
{
    Vsim soc;
    for (long cycle = 0; cycle < 20000000; cycle++) {
        for (int level : {0, 1}) {
            soc.sys_clk = level;
            soc.eval();
        }
        if (soc.serial_source_valid) {
            if (!soc.serial_source_data)
                return 0;
            putchar(soc.serial_source_data);
            fflush(stdout);
        }
        soc.serial_source_ready = 1;
    }
    return 1;
}
