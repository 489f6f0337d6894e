/* Statuses, errors, text slices and the callbacks through which the caller lends resources. */
#ifndef MCPSCHEMA_CORE_H
#define MCPSCHEMA_CORE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define MCPS_API __attribute__((visibility("default")))
#else
#define MCPS_API
#endif

#define MCPS_MAX_CONFIG_BYTES ((size_t)16 << 20)
#define MCPS_MAX_DUMP_BYTES ((size_t)256 << 20)
#define MCPS_MAX_DEPTH 256
#define MCPS_MAX_NODES 1000000

typedef enum mcps_status {
    MCPS_OK = 0,
    MCPS_ERR_NOMEM = 1,
    MCPS_ERR_SYNTAX = 2,
    MCPS_ERR_ENCODING = 3,
    MCPS_ERR_LIMIT = 4,
    MCPS_ERR_VALUE = 5, /* well-formed, but not a value that the call can use */
    MCPS_ERR_WRITE = 6  /* the sink refused bytes */
} mcps_status;

/** Borrowed UTF-8. It may hold NUL and is not terminated by one. */
typedef struct mcps_str {
    const char *data;
    size_t size;
} mcps_str;

/** Both count from 1, columns in code points; 0 where there is no position. */
typedef struct mcps_position {
    size_t line;
    size_t column;
} mcps_position;

/** Why a read failed. It never quotes the input, so it is safe to log. May be NULL in any call. */
typedef struct mcps_error {
    mcps_position position;
    size_t offset;    /* bytes into the text, as UTF-8 without a byte order mark */
    const char *hint; /* what to write instead; static, and never NULL after a failure */
    char message[200];
} mcps_error;

/** Copied by the call that takes it, and inherited by results. NULL means realloc() and free(). */
typedef struct mcps_allocator {
    /** As realloc(), except that size 0 always frees. */
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} mcps_allocator;

/** Receives output in pieces. Returning false ends the call with MCPS_ERR_WRITE. */
typedef struct mcps_sink {
    bool (*write)(void *user, const char *bytes, size_t size);
    void *user;
} mcps_sink;

/** The caller's variables. NULL means that none is set. */
typedef struct mcps_variables {
    /** False if `name` is unset. `*value` must last until the next look-up. */
    bool (*lookup)(void *user, mcps_str name, mcps_str *value);
    void *user;
} mcps_variables;

/** The library's version, such as "0.1.0". */
MCPS_API const char *mcps_version(void);

/** A static description of a status. */
MCPS_API const char *mcps_status_text(mcps_status status);

/** A slice over a C string; empty for NULL. */
MCPS_API mcps_str mcps_cstr(const char *text);

#define MCPS_SHA256_SIZE 32

MCPS_API void mcps_sha256(unsigned char out[MCPS_SHA256_SIZE], mcps_str bytes);

#ifdef __cplusplus
}
#endif

#endif
