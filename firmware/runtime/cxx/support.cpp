// What compiled C++ calls, in place of a C++ library. A firmware may replace any of it.
#include <malloc.h>
#include <stdlib.h>

#include <new>

#define WEAK __attribute__((weak))

using std::align_val_t;
using std::nothrow_t;

// The caller of a plain `new` does not check for null, and there is no exception to throw.
static __attribute__((noipa, noreturn)) void out_of_memory()
{
    abort();
}

static void *required(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

// Even an empty object must have an address of its own.
static void *allocate(size_t size)
{
    return malloc(size ? size : 1);
}

static void *allocate(size_t size, align_val_t alignment)
{
    return memalign(static_cast<size_t>(alignment), size ? size : 1);
}

// clang-format off
WEAK void *operator new(size_t size) { return required(allocate(size)); }
WEAK void *operator new[](size_t size) { return operator new(size); }
WEAK void *operator new(size_t size, align_val_t to) { return required(allocate(size, to)); }
WEAK void *operator new[](size_t size, align_val_t to) { return operator new(size, to); }
WEAK void *operator new(size_t size, const nothrow_t &) noexcept { return allocate(size); }
WEAK void *operator new[](size_t size, const nothrow_t &) noexcept { return allocate(size); }
WEAK void *operator new(size_t size, align_val_t to, const nothrow_t &) noexcept { return allocate(size, to); }
WEAK void *operator new[](size_t size, align_val_t to, const nothrow_t &) noexcept { return allocate(size, to); }

WEAK void operator delete(void *memory) noexcept { free(memory); }
WEAK void operator delete[](void *memory) noexcept { operator delete(memory); }
WEAK void operator delete(void *memory, size_t) noexcept { operator delete(memory); }
WEAK void operator delete[](void *memory, size_t) noexcept { operator delete[](memory); }
WEAK void operator delete(void *memory, align_val_t) noexcept { free(memory); }
WEAK void operator delete[](void *memory, align_val_t to) noexcept { operator delete(memory, to); }
WEAK void operator delete(void *memory, size_t, align_val_t to) noexcept { operator delete(memory, to); }
WEAK void operator delete[](void *memory, size_t, align_val_t to) noexcept { operator delete[](memory, to); }

extern "C" WEAK void __cxa_pure_virtual() { abort(); }
extern "C" WEAK void __cxa_deleted_virtual() { abort(); }
extern "C" WEAK void __cxa_throw_bad_array_new_length() { abort(); }
// clang-format on
