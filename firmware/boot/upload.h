/* Taking an image from `litex_term --kernel`. */
#ifndef BOOT_UPLOAD_H
#define BOOT_UPLOAD_H

#include <stdbool.h>
#include <stddef.h>

/* Asks for an upload. False if the line falls silent before litex_term answers. */
bool upload_offer(void);

/* Fills the copy of the image and sets how many bytes it has, or returns why not. */
const char *upload_receive(size_t *size);

#endif
