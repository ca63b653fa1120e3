#include "operation.h"

#include <string.h>

#include "measure.h"
#include "reply.h"

bool read_path(const struct value values[ARG_COUNT], pqc_path *path)
{
    const struct value *value = &values[ARG_PATH];
    if (!value->given)
        *path = PQC_PATH_AUTO;
    else if (!strcmp(value->word, "hw"))
        *path = PQC_PATH_HW;
    else if (!strcmp(value->word, "cpu"))
        *path = PQC_PATH_CPU;
    else
        return reply_error("syntax: path is hw or cpu, not '%s'", value->word);
    return true;
}

bool settle_path(pqc_path *path, bool hw, bool cpu, const char *what)
{
    if (*path == PQC_PATH_AUTO)
        *path = hw ? PQC_PATH_HW : PQC_PATH_CPU;
    if (*path == PQC_PATH_HW)
        return hw || reply_error("unsupported: this build does not accelerate %s; leave out path=", what);
    return cpu || reply_error("unsupported: this build has no CPU code for %s; leave out path=", what);
}

bool check_size(const struct value values[ARG_COUNT], enum argument argument, size_t size)
{
    const struct value *value = &values[argument];
    return !value->given || value->size == size ||
           reply_error("length: %s must be %u bytes, not %u", argument_names[argument], (unsigned)size,
                       (unsigned)value->size);
}

bool read_length(const struct value values[ARG_COUNT], size_t *length)
{
    const struct value *value = &values[ARG_LEN];
    if (!value->given)
        return true;
    *length = (size_t)value->number;
    return value->number - 1 < MAX_BYTES ||
           reply_error("length: len must be 1 to %u, not %s", MAX_BYTES, value->word);
}

bool check_data(const struct value values[ARG_COUNT])
{
    size_t size = values[ARG_DATA].size;
    return size <= MAX_BYTES ||
           reply_error("length: data may be at most %u bytes, not %u", MAX_BYTES, (unsigned)size);
}

bool reply_cost(pqc_path path)
{
    if (measure_details)
        print("stack=%u\npermutations=%u\n", (unsigned)cost.stack, (unsigned)cost.permutations);
    print("ok cycles=%u path=%s\n", (unsigned)cost.cycles, path == PQC_PATH_HW ? "hw" : "cpu");
    return true;
}
