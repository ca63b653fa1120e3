#include "attempt.h"

#if PQC_SIGNS

#define N PQC_WIDE_N

pqc_attempt_state pqc_attempt;

void pqc_attempt_begin(unsigned most_hints)
{
    pqc_zero(&pqc_attempt, sizeof pqc_attempt);
    pqc_attempt.most = most_hints;
}

PQC_INLINE uint32_t hint(size_t row, size_t place)
{
    return pqc_attempt.hints[row][place / 32] >> place % 32 & 1;
}

void pqc_hints_add(const pqc_wide *a)
{
    uint32_t *bits = pqc_attempt.hints[pqc_attempt.next++], count = pqc_attempt.count;
    for (size_t i = 0; i < N; i++) {
        uint32_t is_hint = (0u - a[i]) >> 31;
        bits[i / 32] |= is_hint << i % 32;
        count += is_hint;
    }
    pqc_attempt.count = count;
    pqc_attempt.rejected |= (pqc_attempt.most - count) >> 31;
}

/* HintBitPack, for an attempt that was accepted. Every place is written, and the next replaces it unless it
 * is a hint, so that the time is always the same. */
void pqc_hints_store(size_t length, uint8_t *data)
{
    size_t most = pqc_attempt.most, rows = length - most, count = 0;
    uint8_t ends[PQC_MAX_SIGN_ROWS];
    PQC_DECLASSIFY(pqc_attempt.hints, sizeof pqc_attempt.hints);
    pqc_zero(data, most);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < N; i++) {
            data[count] = (uint8_t)i;
            count += hint(row, i);
        }
        ends[row] = (uint8_t)count;
    }
    data[count] = 0;
    for (size_t row = 0; row < rows; row++)
        data[most + row] = ends[row];
}

/* HintBitUnpack. A signature is public. */
static bool unpack(size_t length, const uint8_t *data)
{
    size_t most = pqc_attempt.most, at = 0;
    for (size_t row = 0; row < length - most; row++) {
        size_t end = data[most + row];
        if (end < at || end > most)
            return false;
        for (size_t least = 0; at < end; at++) {
            size_t place = data[at];
            if (place < least)
                return false;
            pqc_attempt.hints[row][place / 32] |= 1u << place % 32;
            least = place + 1;
        }
    }
    for (; at < most; at++)
        if (data[at])
            return false;
    return true;
}

void pqc_hints_load(size_t length, const uint8_t *data)
{
    pqc_attempt.rejected |= !unpack(length, data);
}

void pqc_hints_take(pqc_wide *d)
{
    size_t row = pqc_attempt.next++;
    for (size_t i = 0; i < N; i++)
        d[i] = hint(row, i);
}

#endif
