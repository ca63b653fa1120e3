/* The public polynomial functions: their checks, and the state of an open program. */
#include "call.h"

static struct {
    const pqc_ring_info *ring; /* NULL while no program is open. */
    unsigned path, slots;
    int error;
} program;

int pqc_polymul(const pqc_ring *ring, pqc_path path, uint8_t *d, const uint8_t *a, const uint8_t *b,
                const uint8_t *c)
{
    const pqc_ring_info *info = pqc_find_ring(ring);
    if (!info)
        return PQC_ERR_UNSUPPORTED;
    unsigned on = pqc_choose(path, pqc_ring_paths(info));
    if (!pqc_enter(on))
        return pqc_refuse(on, d, pqc_is_operand(d, a, b, c) ? 0 : pqc_coded_bytes(info, PQC_CODING_WORDS),
                          NULL, 0);
    return PQC_ON(on, PQC_ALL_PATHS, polymul, info, d, a, b, c);
}

int pqc_poly_begin(const pqc_ring *ring, pqc_path path)
{
    const pqc_ring_info *info = pqc_find_ring(ring);
    unsigned on = info ? pqc_choose(path, pqc_ring_paths(info)) : 0;
    if (!pqc_enter(on))
        return pqc_refuse(on, NULL, 0, NULL, 0);
    program.slots = (unsigned)PQC_ON(on, PQC_ALL_PATHS, poly_begin, info->id);
    program.path = on;
    program.error = 0;
    program.ring = info;
    return 0;
}

int pqc_poly_end(void)
{
    if (!program.ring)
        return PQC_ERR_USAGE;
    if (!pqc_has_stack_for(program.path)) /* The program stays open, for a caller with more to end it. */
        return pqc_hardware_error(PQC_CAUSE_STACK);
    program.ring = NULL;
    return PQC_ON(program.path, PQC_ALL_PATHS, poly_end, program.error);
}

unsigned pqc_poly_slots(void)
{
    return program.ring ? program.slots : 0;
}

static bool is_in(uint32_t mask, unsigned value)
{
    return value < 32 && (mask >> value & 1);
}

static bool is_supported(const pqc_step *step)
{
    bool hw = program.path == PQC_PATH_HW;
    const pqc_formats *formats = hw ? &program.ring->hw : &program.ring->cpu;
    switch (step->kind) {
    case PQC_STEP_LOAD:
    case PQC_STEP_STORE:
        return is_in(formats->codings, step->format);
    case PQC_STEP_SAMPLE:
        return is_in(formats->distributions, step->format) &&
               (step->alg == PQC_SHAKE128 || step->alg == PQC_SHAKE256);
    case PQC_STEP_NTT:
    case PQC_STEP_INTT:
    case PQC_STEP_POINTWISE:
        return hw ? PQC_HW_TRANSFORMS : (program.ring->ring.q & 1);
    default:
        return true;
    }
}

static bool has_good_slots(const pqc_step *step)
{
    bool overwrites_factor = step->kind == PQC_STEP_MUL && (step->d == step->a || step->d == step->b);
    return step->d < program.slots && step->a < program.slots && step->b < program.slots &&
           !overwrites_factor;
}

static int run(const pqc_step *step)
{
    if (!program.ring)
        return PQC_ERR_USAGE;
    if (program.error)
        return program.error;
    if (!has_good_slots(step))
        return program.error = PQC_ERR_USAGE;
    if (!is_supported(step))
        return program.error = PQC_ERR_UNSUPPORTED;
    if (!pqc_has_stack_for(program.path))
        return program.error = pqc_hardware_error(PQC_CAUSE_STACK);
    program.error = PQC_ON(program.path, PQC_ALL_PATHS, poly_step, step);
    if (pqc_cpu_computes(program.path))
        pqc_burn_stack();
    return program.error;
}

static int compute(pqc_step_kind kind, unsigned d, unsigned a, unsigned b)
{
    return run(&(pqc_step){.kind = kind, .d = d, .a = a, .b = b});
}

int pqc_poly_load(unsigned d, pqc_coding coding, const uint8_t *data)
{
    return run(&(pqc_step){.kind = PQC_STEP_LOAD, .d = d, .format = coding, .in = data});
}

int pqc_poly_store(uint8_t *data, pqc_coding coding, unsigned a)
{
    int result = run(&(pqc_step){.kind = PQC_STEP_STORE, .a = a, .format = coding, .out = data});
    size_t length = program.ring ? pqc_poly_bytes(&program.ring->ring, coding) : 0;
    return pqc_deliver(result, data, length, NULL, 0);
}

int pqc_poly_sample(unsigned d, pqc_distribution distribution, pqc_hash_alg alg, const uint8_t *data,
                    size_t length)
{
    return run(&(pqc_step){
        .kind = PQC_STEP_SAMPLE, .d = d, .format = distribution, .alg = alg, .in = data, .length = length});
}

int pqc_poly_add(unsigned d, unsigned a, unsigned b)
{
    return compute(PQC_STEP_ADD, d, a, b);
}

int pqc_poly_sub(unsigned d, unsigned a, unsigned b)
{
    return compute(PQC_STEP_SUB, d, a, b);
}

int pqc_poly_mul(unsigned d, unsigned a, unsigned b)
{
    return compute(PQC_STEP_MUL, d, a, b);
}

int pqc_poly_ntt(unsigned d, unsigned a)
{
    return compute(PQC_STEP_NTT, d, a, 0);
}

int pqc_poly_intt(unsigned d, unsigned a)
{
    return compute(PQC_STEP_INTT, d, a, 0);
}

int pqc_poly_pointwise(unsigned d, unsigned a, unsigned b)
{
    return compute(PQC_STEP_POINTWISE, d, a, b);
}
