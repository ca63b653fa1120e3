/* The back end that a template is being compiled for.
 *
 * A *_template.h file is a scheme written once over the operations of base/ops.h. for_coprocessor.c and
 * for_cpu.c each compile every template, so its function ON_PATH(name) becomes pqc_hw_name and pqc_cpu_name.
 */
#ifndef PQC_SCHEMES_BACKEND_H
#define PQC_SCHEMES_BACKEND_H

#include "schemes.h"

#ifdef FOR_COPROCESSOR
#include "../hw/ops.h"
#define ON_PATH(name) pqc_hw_##name
#else
#include "../cpu/ops.h"
#define ON_PATH(name) pqc_cpu_##name
#endif

#endif
