/* The codings of ML-DSA's ring. Bytes move one at a time, at any alignment. */
#include "sponge.h"
#include "wide.h"

#if PQC_SIGNS

/* Absorbing encodes this many coefficients at a time, to keep its buffer small. */
#define PIECE 32

static const pqc_wide_layout *layout_of(unsigned coding)
{
    const pqc_wide_layout *layout = pqc_wide_layouts;
    while (layout->coding != coding)
        layout++;
    return layout;
}

static size_t bytes_of(const pqc_wide_layout *layout, size_t coefficients)
{
    return coefficients / 8 * layout->bits;
}

static uint32_t decode(const pqc_wide_layout *layout, pqc_wide *d, const uint8_t *data)
{
    uint32_t bits = layout->bits, factor = (uint32_t)layout->factor, offset = layout->offset;
    uint32_t most = layout->most, held = 0, count = 0, invalid = 0;
    for (const pqc_wide *end = d + PQC_WIDE_N; d < end; d++) {
        for (; count < bits; count += 8)
            held |= (uint32_t)*data++ << count;
        uint32_t field = held & ((1u << bits) - 1);
        held >>= bits;
        count -= bits;
        invalid |= most - field;
        *d = pqc_lift(field * factor + offset, PQC_WIDE_Q);
    }
    return pqc_negative(invalid);
}

static void encode(const pqc_wide_layout *layout, uint8_t *data, const pqc_wide *a, size_t coefficients)
{
    uint32_t bits = layout->bits, sign = (uint32_t)layout->sign, bias = layout->bias, shift = layout->shift;
    uint32_t wrap = layout->wrap, held = 0, count = 0;
    for (const pqc_wide *end = a + coefficients; a < end; a++) {
        uint32_t x = *a - (wrap & pqc_negative(*a << (32 - PQC_WIDE_BITS)));
        held |= ((x * sign + bias) >> shift & ((1u << bits) - 1)) << count;
        for (count += bits; count >= 8; count -= 8, held >>= 8)
            *data++ = (uint8_t)held;
    }
}

uint32_t pqc_wide_load(pqc_wide *d, unsigned coding, bool absorb, const uint8_t *data)
{
    const pqc_wide_layout *layout = layout_of(coding);
    if (absorb)
        data = pqc_sponge_absorb_copy(d + PQC_WIDE_N, data, bytes_of(layout, PQC_WIDE_N));
    return decode(layout, d, data);
}

void pqc_wide_store(const pqc_wide *a, unsigned coding, bool absorb, uint8_t *data)
{
    const pqc_wide_layout *layout = layout_of(coding);
    encode(layout, data, a, PQC_WIDE_N);
    if (absorb)
        pqc_sponge_absorb(data, bytes_of(layout, PQC_WIDE_N));
}

/* The bytes wait at the end of d, where the coefficients never overtake them. */
void pqc_wide_squeeze(pqc_wide *d, unsigned coding)
{
    const pqc_wide_layout *layout = layout_of(coding);
    size_t length = bytes_of(layout, PQC_WIDE_N);
    uint8_t *data = (uint8_t *)(d + PQC_WIDE_N) - length;
    pqc_sponge_squeeze(data, length);
    decode(layout, d, data);
}

void pqc_wide_absorb(const pqc_wide *a, unsigned coding)
{
    _Alignas(4) uint8_t encoded[PIECE / 8 * PQC_WIDE_BITS];
    const pqc_wide_layout *layout = layout_of(coding);
    for (size_t done = 0; done < PQC_WIDE_N; done += PIECE) {
        encode(layout, encoded, a + done, PIECE);
        pqc_sponge_absorb(encoded, bytes_of(layout, PIECE));
    }
}

#endif
