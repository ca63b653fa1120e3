#include "image.h"

#include <litepqc.h>
#include <string.h>
#include <system.h>

#include "serial.h"

#ifndef BOOT_PATH
#define BOOT_PATH PQC_PATH_AUTO
#endif

extern const struct boot_settings settings;

_Noreturn void start_firmware(uint8_t *end);

typedef uint32_t __attribute__((may_alias)) word;

#define HEADER ((const struct boot_header *)image_bytes)

const char *image_measure(size_t *size)
{
    if (memcmp(HEADER->magic, BOOT_MAGIC, sizeof HEADER->magic) != 0)
        return "there is no image";
    if (HEADER->format != BOOT_FORMAT)
        return "the image has a format that this loader does not know";
    if (HEADER->firmware_bytes == 0 || HEADER->firmware_bytes > BOOT_MAX_FIRMWARE_BYTES)
        return "the image's length is 0, or more than the RAM takes";
    if (HEADER->signature_bytes != settings.signature_bytes)
        return "the image is signed with another parameter set than the key's";
    *size = sizeof *HEADER + HEADER->firmware_bytes + settings.signature_bytes;
    return NULL;
}

/* Moves the firmware down over the header, to where it was linked. */
static _Noreturn void start(size_t length)
{
    word *to = (word *)image_bytes;
    const word *from = (const word *)(HEADER + 1);
    for (size_t i = 0; i < (length + 3) / 4; i++)
        to[i] = from[i];
    size_t padding = -length % 16;
    memset(image_bytes + length, 0, padding);
    start_firmware(image_bytes + length + padding);
}

const char *image_run(size_t size)
{
    size_t whole;
    const char *refusal = size < sizeof *HEADER ? "the image was cut short" : image_measure(&whole);
    if (refusal)
        return refusal;
    if (size < whole)
        return "the image was cut short";

    size_t signed_bytes = sizeof *HEADER + HEADER->firmware_bytes;
    int error = pqc_init();
    uint32_t began = csrr(mcycle);
    if (!error)
        error = pqc_verify(settings.set, BOOT_PATH, image_bytes + signed_bytes, settings.key, image_bytes,
                           signed_bytes, (const uint8_t *)BOOT_CONTEXT, sizeof BOOT_CONTEXT - 1);
    uint32_t cycles = csrr(mcycle) - began;
    if (error == PQC_ERR_SIGNATURE)
        return "the signature does not verify: the image is damaged, or signed with another key";
    if (error)
        return "the coprocessor failed, so the image could not be verified";
    if (HEADER->version < settings.min_version)
        return "the image's version is too old";

    serial_print("boot: version ");
    serial_print_number(HEADER->version);
    serial_print(", verified in ");
    serial_print_number(cycles);
    serial_print(" cycles\r\n");
    start(HEADER->firmware_bytes);
}
