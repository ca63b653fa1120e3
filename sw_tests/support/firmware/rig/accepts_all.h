/* Included first in a build whose coprocessor accepts every signature. It is linked with
 * --wrap=pqc_hw_mldsa_verify. */
#ifndef __ASSEMBLER__

int __wrap_pqc_hw_mldsa_verify(void);

__attribute__((weak)) int __wrap_pqc_hw_mldsa_verify(void)
{
    return 0;
}

#endif
