/* The codings of model/formats/codings.py. Bytes move two at a time, at any alignment. */
#include "arithmetic.h"

const pqc_layout *pqc_layout_of(const pqc_cpu_ring *r, unsigned coding)
{
    const pqc_layout *layout = r->layouts;
    while (layout->coding != coding)
        layout++;
    return layout;
}

typedef struct {
    const uint8_t *data;
    uint32_t held, count;
} reader;

PQC_INLINE uint32_t take(reader *in, uint32_t bits)
{
    if (in->count < bits) {
        in->held |= (uint32_t)(in->data[0] | in->data[1] << 8) << in->count;
        in->data += 2;
        in->count += 16;
    }
    uint32_t field = in->held & ((1u << bits) - 1);
    in->held >>= bits;
    in->count -= bits;
    return field;
}

uint32_t pqc_decode(const pqc_cpu_ring *r, const pqc_layout *layout, uint16_t *d, const uint8_t *data)
{
    reader in = {.data = data};
    const uint16_t *end = d + r->n;
    uint32_t q = r->q, bits = layout->bits, limit = layout->limit, invalid = 0;
    pqc_scale scale = layout->decoder;

    if (scale.factor) {
        do
            *d = (take(&in, bits) * scale.factor + scale.bias) >> PQC_DECODE_SHIFT;
        while (++d < end);
        return 0;
    }
    do {
        uint32_t y = take(&in, bits), excess = y - q;
        invalid |= ~excess | ((limit - y) & (excess + limit)); /* y >= q, or limit < y < q - limit */
        *d = pqc_lift(excess, q);
    } while (++d < end);
    return pqc_negative(invalid);
}

typedef struct {
    uint8_t *data;
    uint32_t held, count;
} writer;

PQC_INLINE void put(writer *out, uint32_t field, uint32_t bits)
{
    out->held |= field << out->count;
    out->count += bits;
    if (out->count >= 16) {
        out->data[0] = (uint8_t)out->held;
        out->data[1] = (uint8_t)(out->held >> 8);
        out->data += 2;
        out->held >>= 16;
        out->count -= 16;
    }
}

void pqc_encode(const pqc_layout *layout, uint8_t *data, const uint16_t *a, size_t count)
{
    writer out = {.data = data};
    const uint16_t *end = a + count;
    uint32_t bits = layout->bits;
    pqc_scale scale = layout->encoder;

    if (scale.factor) {
        do {
            uint64_t scaled = (uint64_t)*a * scale.factor + scale.bias;
            put(&out, (uint32_t)(scaled >> PQC_ENCODE_SHIFT) & ((1u << bits) - 1), bits);
        } while (++a < end);
        return;
    }
    do
        put(&out, *a, bits);
    while (++a < end);
}
