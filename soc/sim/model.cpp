// Joins the verilated model to LiteX's simulation core. It stands in for LiteX's veril.cpp, which needs the
// tracing code in every build, and flushes the trace after every clock edge.

#include <cstdlib>

#include "Vsim.h"

static uint64_t now_ps;

double sc_time_stamp()
{
    return now_ps;
}

#if VM_TRACE
#include "verilated_fst_c.h"

static VerilatedFstC *waveform;

static void evaluate(Vsim *sim)
{
    if (!waveform) {
        Verilated::traceEverOn(true);
        waveform = new VerilatedFstC;
        sim->trace(waveform, 99);
        waveform->open(getenv("LITEPQC_SIM_TRACE"));
        atexit([] { waveform->close(); });
    }
    sim->eval();
    waveform->dump(now_ps);
}
#else
static void evaluate(Vsim *sim)
{
    sim->eval();
}
#endif

extern "C" {

void litex_sim_init_cmdargs(int argc, char *argv[])
{
    Verilated::commandArgs(argc, argv);
}

void litex_sim_eval(void *vsim, uint64_t time_ps)
{
    now_ps = time_ps;
    evaluate(static_cast<Vsim *>(vsim));
}

int litex_sim_got_finish()
{
    return Verilated::gotFinish();
}

// Hooks for LiteX's own tracing and checkpoints, which are not used. LiteX 2024.12 calls the first, and later
// versions the other two.
void litex_sim_init_tracer(void *, long, long)
{
}

void litex_sim_init_runtime(long, long)
{
}

void litex_sim_finalize(void *)
{
}
}
