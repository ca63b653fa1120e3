// The C interface to a Verilated module that harness.py loads. It defines PORTS.
#include "Vtop.h"
#include "verilated_syms.h"

#if VM_TRACE
#include "verilated_fst_c.h"
#endif

struct Sim {
    VerilatedContext context;
    Vtop top{&context};
#if VM_TRACE
    VerilatedFstC waveform;
#endif

    void record()
    {
#if VM_TRACE
        waveform.dump(context.time());
        context.timeInc(5000); // Picoseconds: half a cycle at 100 MHz.
#endif
    }
};

extern "C" {

Sim *create(const char *waveform)
{
    Sim *s = new Sim;
#if VM_TRACE
    s->context.traceEverOn(true);
    s->top.trace(&s->waveform, 99);
    s->waveform.open(waveform);
#endif
    s->top.eval();
    return s;
}

void destroy(Sim *s)
{
    Verilated::threadContextp(&s->context);
    delete s;
}

void settle(Sim *s)
{
    s->top.eval();
}

void *port(Sim *s, long i)
{
    void *ports[] = {PORTS};
    return ports[i];
}

long run(Sim *s, long limit, const unsigned char *flag, long value)
{
    long i = 0;
    for (; i < limit; i++) {
        s->top.sys_clk = 0;
        s->top.eval();
        if (flag && *flag == value)
            break;
        s->record();
        s->top.sys_clk = 1;
        s->top.eval();
        s->record();
    }
    return i;
}

void state(Sim *s, void (*each)(const char *, void *, long))
{
    for (auto &scope : *s->context.scopeNameMap())
        if (scope.second->varsp())
            for (auto &v : *scope.second->varsp())
                each(v.first, v.second.datap(), v.second.totalSize());
}
}
