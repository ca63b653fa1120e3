// A user's firmware in C++, C and assembly. With an 'o' as its input it allocates too much.
#include <litepqc.h>
#include <litepqc/platform.h>

#include <new>

extern "C" int twice(int), thrice(int);

struct Loud {
    const char *name;
    Loud(const char *name) : name(name)
    {
        printf("+%s ", name);
    }
    virtual int value() const = 0;
    virtual ~Loud()
    {
        printf("-%s ", name);
    }
};

struct Seven : Loud {
    using Loud::Loud;
    int value() const override
    {
        return 7;
    }
};

struct alignas(256) Aligned {
    char byte;
};

static Seven global("global");

static const Loud &local()
{
    static Seven once("local");
    return once;
}

int main()
{
    volatile size_t huge = 1 << 20;
    char *volatile nothing = platform_read() == 'o' ? new char[huge] : new (std::nothrow) char[huge];
    Loud *volatile owned = new Seven("heap");
    printf("%d ", thrice(twice(owned->value())));
    delete owned;
    printf("%d ", local().value() + local().value());

    Aligned *volatile aligned = new Aligned[2];
    alignas(int) char room[sizeof(int)];
    printf("%d %d %d %s ", !nothing, int(uintptr_t(aligned) % 256), *new (room) int(5),
           pqc_get_set(PQC_MLKEM768)->name);
    delete[] aligned;
}
