/* What the seven operations share. Each check returns false after sending its error. */
#ifndef OPERATION_H
#define OPERATION_H

#include <litepqc.h>

#include "request.h"

/* Reads path=, which is PQC_PATH_AUTO if omitted. */
bool read_path(const struct value values[ARG_COUNT], pqc_path *path);

/* Turns `path` into HW or CPU, given which of them can do `what`. */
bool settle_path(pqc_path *path, bool hw, bool cpu, const char *what);

/* Passes an argument that is omitted, or of exactly `size` bytes. */
bool check_size(const struct value values[ARG_COUNT], enum argument argument, size_t size);

/* Reads len=, which keeps the value of `length` if omitted. */
bool read_length(const struct value values[ARG_COUNT], size_t *length);

/* Passes data= of at most MAX_BYTES. */
bool check_data(const struct value values[ARG_COUNT]);

/* Sends the closing line, with the cost of the last measured call. Returns true. */
bool reply_cost(pqc_path path);

#endif
