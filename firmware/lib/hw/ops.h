/* The coprocessor back end: base/ops.h as commands, written to the queue without waiting. */
#ifndef PQC_HW_OPS_H
#define PQC_HW_OPS_H

#include "../base/options.h"

#if PQC_HW_KECCAK
#include "with_keccak.h"
#else
#include "without_keccak.h"
#endif

#endif
