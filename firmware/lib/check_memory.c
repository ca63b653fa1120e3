/* pqc_check_memory: each piece of the buffer goes into the coprocessor, is overwritten, and comes back. */
#include "call.h"

#if PQC_HW && PQC_HW_DMA

#include "hw/registers.h"

#if PQC_HW_KECCAK

/* A piece is as many seeds as there are registers for. Less than one seed goes a byte at a time, through a
 * hash. */
static size_t piece_bytes(size_t length)
{
    size_t seeds = length / PQC_SEED_BYTES;
    return seeds ? PQC_SEED_BYTES * (seeds < PQC_SEED_REGISTERS ? seeds : PQC_SEED_REGISTERS) : 1;
}

static void take(const volatile uint8_t *piece, size_t size)
{
    if (size == 1) {
        PQC_CMD_HASH_BEGIN(pqc_put, PQC_SHAKE128);
        PQC_CMD_ABSORB(pqc_put, 1, pqc_address(piece));
        PQC_CMD_HASH_END(pqc_put, 0, 0);
    }
    for (size_t seed = 0; seed < size / PQC_SEED_BYTES; seed++)
        PQC_CMD_SEED_LOAD(pqc_put, seed, 0, pqc_address(piece + seed * PQC_SEED_BYTES));
}

static void give(volatile uint8_t *piece, size_t size)
{
    if (size == 1)
        PQC_CMD_SQUEEZE(pqc_put, 1, pqc_address(piece));
    for (size_t seed = 0; seed < size / PQC_SEED_BYTES; seed++)
        PQC_CMD_SEED_STORE(pqc_put, seed, 0, pqc_address(piece + seed * PQC_SEED_BYTES));
}

/* Every bit differs between the two rounds, so stale bytes cannot pass both. */
static uint8_t sent(size_t at, size_t size, unsigned round)
{
    (void)size;
    return (uint8_t)((round ? 0xa5 : 0x5a) ^ at);
}

static uint8_t expected(size_t at, size_t size, unsigned round)
{
    static const uint8_t hashed[] = {0xda, 0x98}; /* The first bytes of SHAKE128(5a) and SHAKE128(a5). */
    return size == 1 ? hashed[round] : sent(at, size, round);
}

#else

/* Such a coprocessor moves nothing smaller than a polynomial. */
static const pqc_ring_info *ring(void)
{
    return pqc_find_ring(pqc_get_ring(PQC_PATH_HW, 0));
}

static size_t piece_bytes(size_t length)
{
    (void)length;
    return pqc_coded_bytes(ring(), PQC_CODING_WORDS);
}

static void take(const volatile uint8_t *piece, size_t size)
{
    (void)size;
    PQC_CMD_RING(pqc_put, ring()->id.hw);
    PQC_CMD_LOAD(pqc_put, 0, PQC_CODING_WORDS, 0, 0, pqc_address(piece));
}

static void give(volatile uint8_t *piece, size_t size)
{
    (void)size;
    PQC_CMD_STORE(pqc_put, 0, PQC_CODING_WORDS, 0, pqc_address(piece));
}

/* Coefficients of 0 and 1, which every ring has, and each of which differs between the two rounds. */
static uint8_t sent(size_t at, size_t size, unsigned round)
{
    size_t word = size / ring()->ring.n;
    return at % word ? 0 : (at / word ^ round) & 1;
}

static uint8_t expected(size_t at, size_t size, unsigned round)
{
    return sent(at, size, round);
}

#endif

static int check_piece(volatile uint8_t *piece, size_t size)
{
    /* The DMA goes first, because it survives an address with nothing behind it and the CPU may not. */
    take(piece, size);
    give(piece, size);
    int error = pqc_driver_sync(PQC_ERR_HARDWARE);

    for (unsigned round = 0; round < 2 && !error; round++) {
        for (size_t at = 0; at < size; at++)
            piece[at] = sent(at, size, round);
        take(piece, size);
        error = pqc_driver_sync(PQC_ERR_HARDWARE);
        if (error)
            break;

        /* Reading each byte back puts it in the cache, where the DMA's write must displace it. */
        for (size_t at = 0; at < size; at++) {
            piece[at] = (uint8_t)~expected(at, size, round);
            (void)piece[at];
        }
        give(piece, size);
        error = pqc_driver_sync(PQC_ERR_HARDWARE);
        for (size_t at = 0; at < size && !error; at++)
            if (piece[at] != expected(at, size, round))
                error = pqc_hardware_error(PQC_CAUSE_MEMORY);
    }
    return error;
}

static int check(uint8_t *buffer, size_t length)
{
    size_t size = piece_bytes(length);
    int error = length < size ? PQC_ERR_LENGTH : 0;
    /* The last piece overlaps the one before it. */
    for (size_t at = 0; at < length && !error; at += size)
        error = check_piece(buffer + (length - at < size ? length - size : at), size);
    PQC_CMD_WIPE(pqc_put);
    int ended = pqc_driver_end(PQC_ERR_HARDWARE, NULL, 0, NULL, 0);
    return error ? error : ended;
}

#else

/* Without DMA the coprocessor gets its bytes from the CPU, so there is no second view to differ. */
static int check(uint8_t *buffer, size_t length)
{
    (void)buffer, (void)length;
    pqc_leave();
    return 0;
}

#endif

int pqc_check_memory(void *buffer, size_t length)
{
    unsigned on = PQC_HW ? PQC_PATH_HW : 0;
    if (on && !length)
        return PQC_ERR_LENGTH;
    if (!pqc_enter(on))
        return pqc_refuse(on, NULL, 0, NULL, 0);
    int error = check(buffer, length);
    if (!error)
        pqc_zero(buffer, length);
    return error;
}
