/* The one copy of an image that the loader has: it is fetched into it, judged in it, and run from it. */
#ifndef BOOT_IMAGE_H
#define BOOT_IMAGE_H

#include <generated/pqc_boot.h>
#include <stddef.h>
#include <stdint.h>

/* The start of the RAM, with room for BOOT_IMAGE_CAPACITY bytes. */
extern uint8_t image_bytes[];

/* Each of these that returns text returns NULL, or why the image is refused. */

/* Given that the copy has a header, sets the size of the whole image. That is within the capacity. */
const char *image_measure(size_t *size);

/* Runs the firmware in the first `size` bytes of the copy, if it is signed and new enough. */
const char *image_run(size_t size);

#endif
