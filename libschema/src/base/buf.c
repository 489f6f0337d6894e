#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256, SINK_CAPACITY = 64 * 1024 };

static void *system_resize(void *user, void *block, size_t size)
{
    (void)user;
    if (size)
        return realloc(block, size);
    free(block);
    return NULL;
}

mcps_allocator mcps__allocator(const mcps_allocator *allocator)
{
    return allocator && allocator->resize ? *allocator : (mcps_allocator){system_resize, NULL};
}

void *mcps__calloc(const mcps_allocator *allocator, size_t size)
{
    mcps_allocator from = mcps__allocator(allocator);
    void *block = from.resize(from.user, NULL, size ? size : 1);

    return block ? memset(block, 0, size) : NULL;
}

void mcps__free(const mcps_allocator *allocator, void *block)
{
    mcps_allocator from = mcps__allocator(allocator);

    if (block)
        from.resize(from.user, block, 0);
}

mcps__buf mcps__buf_make(const mcps_allocator *allocator)
{
    return (mcps__buf){.allocator = mcps__allocator(allocator)};
}

mcps__buf mcps__buf_over(mcps_sink sink, const mcps_allocator *allocator)
{
    return (mcps__buf){.allocator = mcps__allocator(allocator), .sink = sink};
}

void mcps__buf_dispose(mcps__buf *buf)
{
    mcps__free(&buf->allocator, buf->data);
    buf->data = NULL;
    buf->size = buf->capacity = 0;
}

void mcps__buf_fail(mcps__buf *buf, mcps_status status)
{
    if (buf->status == MCPS_OK)
        buf->status = status;
}

static void drain(mcps__buf *buf, const char *bytes, size_t size)
{
    if (size && buf->status == MCPS_OK && !buf->sink.write(buf->sink.user, bytes, size))
        buf->status = MCPS_ERR_WRITE;
}

mcps_status mcps__buf_finish(mcps__buf *buf)
{
    if (buf->sink.write)
        drain(buf, buf->data, buf->size);
    mcps__buf_dispose(buf);
    return buf->status;
}

static bool append(void *user, const char *bytes, size_t size)
{
    mcps__buf *buf = user;

    mcps__put(buf, (mcps_str){bytes, size});
    return buf->status == MCPS_OK;
}

mcps_sink mcps__buf_sink(mcps__buf *buf)
{
    return (mcps_sink){append, buf};
}

bool mcps__buf_reserve(mcps__buf *buf, size_t extra)
{
    size_t capacity = buf->capacity ? buf->capacity * 2 : FIRST_CAPACITY;
    char *data = NULL;

    if (buf->status != MCPS_OK)
        return false;
    if (buf->data && extra < buf->capacity - buf->size)
        return true;
    if (extra < SIZE_MAX / 4 - buf->size) {
        if (capacity <= buf->size + extra)
            capacity = buf->size + extra + 1;
        data = buf->allocator.resize(buf->allocator.user, buf->data, capacity);
    }
    if (!data) {
        buf->status = MCPS_ERR_NOMEM;
        return false;
    }
    buf->data = data;
    buf->capacity = capacity;
    return true;
}

void mcps__put_slow(mcps__buf *buf, const void *bytes, size_t size)
{
    if (buf->sink.write && buf->size + size >= SINK_CAPACITY) {
        drain(buf, buf->data, buf->size);
        buf->size = 0;
        if (size >= SINK_CAPACITY / 2) {
            drain(buf, bytes, size);
            return;
        }
    }
    if (size && mcps__buf_reserve(buf, size)) {
        memcpy(buf->data + buf->size, bytes, size);
        buf->size += size;
    }
}

/* Most formats only join strings and sizes, which stdio does slowly. */
static bool only_joins(const char *format)
{
    const char *mark = strchr(format, '%');

    while (mark && (mark[1] == 's' || (mark[1] == 'z' && mark[2] == 'u')))
        mark = strchr(mark + 2, '%');
    return !mark;
}

static void put_size(mcps__buf *buf, size_t number)
{
    char digits[3 * sizeof number];
    size_t start = sizeof digits;

    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    mcps__put_bytes(buf, digits + start, sizeof digits - start);
}

static void put_joined(mcps__buf *buf, const char *format, va_list args)
{
    for (const char *mark; (mark = strchr(format, '%')) != NULL;) {
        mcps__put(buf, mcps__between(format, mark));
        if (mark[1] == 's')
            mcps__put(buf, mcps_cstr(va_arg(args, const char *)));
        else
            put_size(buf, va_arg(args, size_t));
        format = mark + (mark[1] == 's' ? strlen("%s") : strlen("%zu"));
    }
    mcps__puts(buf, format);
}

void mcps__vputf(mcps__buf *buf, const char *format, va_list args)
{
    char small[256];
    va_list again;

    if (only_joins(format)) {
        put_joined(buf, format, args);
        return;
    }
    va_copy(again, args);
    int size = vsnprintf(small, sizeof small, format, args);
    if (size < 0)
        mcps__buf_fail(buf, MCPS_ERR_NOMEM);
    else if ((size_t)size < sizeof small)
        mcps__put_bytes(buf, small, (size_t)size);
    else if (mcps__buf_reserve(buf, (size_t)size))
        buf->size += (size_t)vsnprintf(buf->data + buf->size, (size_t)size + 1, format, again);
    va_end(again);
}

void mcps__putf(mcps__buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    mcps__vputf(buf, format, args);
    va_end(args);
}

void mcps__put_repeated(mcps__buf *buf, char c, size_t count)
{
    char piece[128];

    /* In pieces, so that a buffer over a sink drains and does not grow. */
    memset(piece, c, sizeof piece);
    for (size_t size; count && buf->status == MCPS_OK; count -= size) {
        size = count < sizeof piece ? count : sizeof piece;
        mcps__put_bytes(buf, piece, size);
    }
}

const char *mcps__buf_cstr(mcps__buf *buf)
{
    if (!mcps__buf_reserve(buf, 0))
        return "";
    buf->data[buf->size] = '\0';
    return buf->data;
}

void mcps__buf_sort(mcps__buf *buf, size_t item_size, int (*compare)(const void *, const void *))
{
    if (buf->size > item_size)
        qsort(buf->data, buf->size / item_size, item_size, compare);
}

void *mcps__buf_search(const mcps__buf *buf, const void *key, size_t item_size,
                       int (*compare)(const void *, const void *))
{
    return buf->size ? bsearch(key, buf->data, buf->size / item_size, item_size, compare) : NULL;
}
