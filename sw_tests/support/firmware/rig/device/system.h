/* LiteX's header, for a host that needs no cache maintenance. */
#pragma once

static inline void flush_cpu_dcache(void)
{
}
