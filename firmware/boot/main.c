/* The loader: it runs the image in the flash, or else one from litex_term; see docs/boot.md. */
#include <generated/csr.h>

#include "../runtime/last_words.h"
#include "image.h"
#include "serial.h"
#include "upload.h"

typedef uint32_t __attribute__((may_alias)) word;

/* Each byte is read once, so a flash that answers differently the second time gains nothing. */
static void fetch(size_t from, size_t to)
{
    const volatile word *flash = (const volatile word *)BOOT_IMAGE_ADDRESS;
    for (size_t i = from / 4; i < (to + 3) / 4; i++)
        ((word *)image_bytes)[i] = flash[i];
}

static const char *run_from_flash(void)
{
    size_t size;
    fetch(0, sizeof(struct boot_header));
    const char *refusal = image_measure(&size);
    if (refusal)
        return refusal;
    fetch(sizeof(struct boot_header), size);
    return image_run(size);
}

static const char *run_from_upload(void)
{
    size_t size;
    const char *refusal = upload_receive(&size);
    return refusal ? refusal : image_run(size);
}

static void report(const char *source, const char *refusal)
{
    serial_print("\r\nboot: ");
    serial_print(source);
    serial_print(refusal);
    serial_print("\r\n");
#ifdef CSR_SIM_IDLE_ADDR
    for (unsigned i = 0; i < LAST_WORDS_MARK_BYTES; i++)
        serial_put(last_words_mark(i));
#endif
    serial_print("boot: waiting for an image from litex_term --kernel\r\n");
}

/* It repeats itself, for a terminal that is opened later. */
int main(void)
{
    const char *source = "flash: ", *refusal = run_from_flash();
    for (;;) {
        report(source, refusal);
        if (upload_offer()) {
            source = "serial: ";
            refusal = run_from_upload();
        }
    }
}
