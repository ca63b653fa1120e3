/* What the rest of the library needs of the CPU back end, beside its schemes. */
#ifndef PQC_CPU_MACHINE_H
#define PQC_CPU_MACHINE_H

/* Zeroes all of its working memory, used or not. */
void pqc_cpu_wipe_all(void);

#endif
