/* A user's program that takes in the whole public C API. It prints "failed ..." for each wrong result. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <litepqc.h>

/* 1 also runs the sets that have only the CPU, which is slow to simulate. */
#ifndef EVERY_SET
#define EVERY_SET 0
#endif

#define SAME(a, b) _Static_assert((a) == (b), #a " is " #b)
#define CHECK(condition) check(condition, #condition)
#define OK(call) check((call) == 0, #call)

/* Whoever links the program supplies these two. */
void machine_put(char c);
void machine_on_pqc_interrupt(void (*handler)(void));

extern uint8_t pk[PQC_MAX_PK_BYTES], sk[PQC_MAX_SK_BYTES], ct[PQC_MAX_CT_BYTES];

void check(bool holds, const char *text);
bool same_bytes(const void *a, const void *b, size_t length);
bool same_text(const char *a, const char *b);
int broken_source(uint8_t *out, size_t length);

#endif
