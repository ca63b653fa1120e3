/* The rig calls library functions for a test, on the host or on the SoC. library.py is its other end. */
#ifndef RIG_H
#define RIG_H

#include <litepqc.h>

#define RIG_ARGUMENTS 9

typedef intptr_t (*rig_function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                                 uintptr_t, uintptr_t);

typedef struct {
    const char *name;
    rig_function function;
} rig_entry;

#define RIG_ENTRY(name) {#name, (rig_function)(void (*)(void))name}

typedef struct {
    int32_t result;
    uint32_t cycles, stack;
} rig_outcome;

/* Answers requests for ever. */
_Noreturn void rig_serve(void);

/* What the machine provides. The list of its own functions ends with a NULL name. */
extern const rig_entry rig_extras[];
uint8_t rig_read(void);
void rig_write(uint8_t byte);
uint8_t *rig_allocate(size_t length);
void rig_release_all(void);
void rig_mark(const void *data, size_t length, bool secret);
rig_outcome rig_call(rig_function function, const uintptr_t *a);

#endif
