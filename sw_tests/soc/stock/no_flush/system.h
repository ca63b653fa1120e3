/* LiteX's header as it is for some CPUs that have a data cache. */
#pragma once

static inline void flush_cpu_dcache(void)
{
}
