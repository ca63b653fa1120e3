/* The firmware in the signed image. It answers each letter with its capital, and reboots at a '!'. */
#include <litepqc/platform.h>

int main(void)
{
    for (uint8_t answer = '>';;) {
        platform_write(answer);
        int byte = platform_read();
        if (byte == '!')
            platform_reboot();
        answer = (uint8_t)(byte - 'a' + 'A');
    }
}
