/* What update.sh signs, once for each VERSION. */
#include <litepqc/platform.h>

#include "version.h"

int main(void)
{
    printf("This is release %d of the firmware\n", VERSION);
    return 0;
}
