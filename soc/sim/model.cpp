// Joins the verilated model to LiteX's simulation core. It stands in for LiteX's veril.cpp, which needs the
// tracing code in every build, and flushes the trace after every clock edge.

#include <cstdlib>

#include "Vsim.h"
#include "veril.h"

static uint64_t now_ps;

double sc_time_stamp()
{
    return now_ps;
}

#if VM_TRACE
#include "verilated_fst_c.h"

static VerilatedFstC *waveform;

void litex_sim_init_tracer(void *vsim, long, long)
{
    Verilated::traceEverOn(true);
    waveform = new VerilatedFstC;
    static_cast<Vsim *>(vsim)->trace(waveform, 99);
    waveform->open(getenv("LITEPQC_SIM_TRACE"));
    atexit([] { waveform->close(); });
}

void litex_sim_tracer_dump()
{
    waveform->dump(now_ps);
}
#else
void litex_sim_init_tracer(void *, long, long)
{
}
void litex_sim_tracer_dump()
{
}
#endif

void litex_sim_init_cmdargs(int argc, char *argv[])
{
    Verilated::commandArgs(argc, argv);
}

void litex_sim_eval(void *vsim, uint64_t time_ps)
{
    now_ps = time_ps;
    static_cast<Vsim *>(vsim)->eval();
}

int litex_sim_got_finish()
{
    return Verilated::gotFinish();
}
