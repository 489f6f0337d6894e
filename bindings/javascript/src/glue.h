/* What the functions that lib/engine.js calls share. A call's texts are in the request, its numbers
 * are parameters, and it returns a reply. Nothing calls back into JavaScript. */
#ifndef MCPJS_GLUE_H
#define MCPJS_GLUE_H

#include "util/buf.h"

#include <mcpschema.h>

#include <stdint.h>

#ifdef __wasm__
#define MCPJS_EXPORTED_AS(name) __attribute__((export_name(#name)))
#else
#define MCPJS_EXPORTED_AS(name)
#endif

/* Lasts until the next call; NULL if memory ran out. */
typedef const void *mcpjs_reply;

#define MCPJS_EXPORT(name, ...)                                                                    \
    MCPJS_EXPORTED_AS(name) mcpjs_reply mcpjs_##name(__VA_ARGS__);                                 \
    mcpjs_reply mcpjs_##name(__VA_ARGS__)

/* request.c */

size_t mcpjs_argument_count(void);

/* A NUL follows it. */
mcps_str mcpjs_argument(size_t index);

/* Reads an argument that lib/encode.js wrote. The document borrows the request. */
mcps_status mcpjs_read_argument(mcps_doc **out, size_t index);

/* reply.c */

/* A reply is one value, as tokens that lib/decode.js reads. Each is a word for its kind and a word
 * for a number; those with a text are followed by that many bytes, padded to a word. */
typedef enum mcpjs_token {
    MCPJS_END, /* of an array, an object or a failure */
    MCPJS_ABSENT,
    MCPJS_NULL,
    MCPJS_BOOLEAN,
    MCPJS_COUNT,
    MCPJS_NUMBER, /* these three have a text */
    MCPJS_STRING,
    MCPJS_BYTES,
    MCPJS_ORIGIN, /* the caller's own value, by where it was written; a count says up to where */
    MCPJS_ARRAY,
    MCPJS_OBJECT,
    MCPJS_FAILURE /* its class, message, hint, line, column and, if it has them, steps */
} mcpjs_token;

void mcpjs_put(mcpjs_token token, size_t number);
void mcpjs_put_text(mcpjs_token token, mcps_str text);

/* Absent for NULL. */
void mcpjs_put_cstr(const char *text);

/* `source`, which may be NULL, is the caller's document: its values go back as origins. */
void mcpjs_put_value(const mcps_value *value, const mcps_doc *source);

/* False once nothing more is taken, for lack of memory or at the limit on a reply's size. */
bool mcpjs_reply_has_room(void);

/* Each of these three ends a reply. A failure drops what had been put; lack of memory and limits
 * have their own classes. `error` may be NULL; its place is a path if `source` is given. */
mcpjs_reply mcpjs_fail(const char *class_name, mcps_status status, const mcps_error *error,
                       const mcps_doc *source);
mcpjs_reply mcpjs_refuse(const char *message);

/* What was put, or else an InputError. */
mcpjs_reply mcpjs_finish(mcps_status status);

/* held.c */

/* What is kept between calls, until lib/engine.js releases it to make room. */
typedef struct mcpjs_held {
    mcps_allocator allocator; /* counts `bytes` */
    size_t bytes;
    mcps_doc *doc;
    mcps_adapted *adapted;
    mcps_validator *validator;
} mcpjs_held;

/* NULL without memory. */
mcpjs_held *mcpjs_held_new(void);
void mcpjs_held_free(mcpjs_held *held);

/* Ends a reply with the address and the size. */
mcpjs_reply mcpjs_hand_over(const mcpjs_held *held);

#endif
