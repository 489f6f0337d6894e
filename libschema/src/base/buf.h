/* Allocation, and a growable buffer whose first failure sticks, so one check covers many writes. */
#ifndef MCPS_BASE_BUF_H
#define MCPS_BASE_BUF_H

#include "base/str.h"

#include <stdarg.h>

/* The caller's allocator, or the C library's for NULL. */
mcps_allocator mcps__allocator(const mcps_allocator *allocator);

void *mcps__calloc(const mcps_allocator *allocator, size_t size);
void mcps__free(const mcps_allocator *allocator, void *block);

typedef struct mcps__buf {
    char *data;
    size_t size;
    size_t capacity;
    mcps_status status;
    mcps_allocator allocator;
    mcps_sink sink; /* if set, the buffer drains into it instead of growing */
} mcps__buf;

mcps__buf mcps__buf_make(const mcps_allocator *allocator);
mcps__buf mcps__buf_over(mcps_sink sink, const mcps_allocator *allocator);
void mcps__buf_dispose(mcps__buf *buf);

/* Drains into the sink, if there is one, then disposes. Returns the first failure. */
mcps_status mcps__buf_finish(mcps__buf *buf);

/* A sink that appends to `buf`. */
mcps_sink mcps__buf_sink(mcps__buf *buf);

/* Makes room for `extra` bytes and a NUL. */
bool mcps__buf_reserve(mcps__buf *buf, size_t extra);

void mcps__buf_fail(mcps__buf *buf, mcps_status status);
void mcps__put_slow(mcps__buf *buf, const void *bytes, size_t size);

static inline void mcps__put_bytes(mcps__buf *buf, const void *bytes, size_t size)
{
    if (!buf->data || size >= buf->capacity - buf->size) {
        mcps__put_slow(buf, bytes, size);
        return;
    }
    memcpy(buf->data + buf->size, bytes, size);
    buf->size += size;
}

static inline void mcps__put(mcps__buf *buf, mcps_str text)
{
    if (text.size)
        mcps__put_bytes(buf, text.data, text.size);
}

static inline void mcps__putc(mcps__buf *buf, char c)
{
    mcps__put_bytes(buf, &c, 1);
}

static inline void mcps__puts(mcps__buf *buf, const char *text)
{
    mcps__put_bytes(buf, text, strlen(text));
}

void mcps__putf(mcps__buf *buf, const char *format, ...) MCPS__PRINTF(2, 3);
void mcps__vputf(mcps__buf *buf, const char *format, va_list args) MCPS__PRINTF(2, 0);
void mcps__put_repeated(mcps__buf *buf, char c, size_t count);

static inline mcps_str mcps__buf_text(const mcps__buf *buf)
{
    return (mcps_str){buf->data ? buf->data : "", buf->size};
}

/* The content with a NUL after it; "" after a failure. */
const char *mcps__buf_cstr(mcps__buf *buf);

/* A buffer also serves as a vector of one type. */
#define MCPS__PUSH(buf, type, ...) mcps__put_bytes(buf, (type[]){__VA_ARGS__}, sizeof(type))
#define MCPS__ITEMS(buf, type) ((type *)(void *)(buf)->data)
#define MCPS__LENGTH(buf, type) ((buf)->size / sizeof(type))

/* qsort() and bsearch() over such a vector, which may be empty. */
void mcps__buf_sort(mcps__buf *buf, size_t item_size, int (*compare)(const void *, const void *));
void *mcps__buf_search(const mcps__buf *buf, const void *key, size_t item_size,
                       int (*compare)(const void *, const void *));

#endif
