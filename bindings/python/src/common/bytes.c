#include "common/common.h"

enum { FIRST_CAPACITY = 1000 };

bool mcpy_grow(mcpy_bytes *bytes, size_t extra)
{
    if (bytes->out_of_memory || extra > SIZE_MAX / 4 - bytes->size) {
        bytes->out_of_memory = true;
        return false;
    }

    size_t capacity = 2 * bytes->size + extra + FIRST_CAPACITY;
    char *data = realloc(bytes->data, capacity);
    if (!data) {
        bytes->out_of_memory = true;
        return false;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

static bool append(void *user, const char *data, size_t size)
{
    mcpy_bytes *bytes = user;

    if (size)
        mcpy_put(bytes, data, size);
    return !bytes->out_of_memory;
}

mcps_sink mcpy_sink(mcpy_bytes *bytes)
{
    return (mcps_sink){append, bytes};
}

void mcpy_bytes_dispose(mcpy_bytes *bytes)
{
    free(bytes->data);
    *bytes = (mcpy_bytes){0};
}
