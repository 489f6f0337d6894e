/* Immutable values, and the reference-counted documents that own them. */
#ifndef MCPSCHEMA_VALUE_H
#define MCPSCHEMA_VALUE_H

#include <mcpschema/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Owns values. Threads may share one: nothing in it changes, and its count is atomic. */
typedef struct mcps_doc mcps_doc;

/** Lives as long as its document. Every accessor takes NULL as an absent value. */
typedef struct mcps_value mcps_value;

typedef enum mcps_kind {
    MCPS_ABSENT = 0,
    MCPS_NULL = 1,
    MCPS_BOOLEAN = 2,
    MCPS_INTEGER = 3, /* written without fraction or exponent; of any size */
    MCPS_REAL = 4,
    MCPS_STRING = 5,
    MCPS_ARRAY = 6,
    MCPS_OBJECT = 7,
    MCPS_TIMESTAMP = 8, /* YAML and TOML only */
    MCPS_BINARY = 9     /* YAML only; its text is base64 */
} mcps_kind;

/** Takes another reference, and returns `doc`. */
MCPS_API mcps_doc *mcps_doc_retain(mcps_doc *doc);

/** Gives up a reference. NULL is ignored. */
MCPS_API void mcps_doc_release(mcps_doc *doc);

MCPS_API const mcps_value *mcps_doc_root(const mcps_doc *doc);

/** Where a value stood in the text that `doc` came from. Takes time linear in its offset. */
MCPS_API mcps_position mcps_doc_position(const mcps_doc *doc, const mcps_value *value);

/**
 * Lists the keys that a reader saw twice in one object; the object holds the last value, in the
 * first one's place. Returns false when `index` is past the last such pair.
 */
MCPS_API bool mcps_doc_duplicate(const mcps_doc *doc, size_t index, const mcps_value **lost_key,
                                 const mcps_value **kept_key);

MCPS_API mcps_kind mcps_kind_of(const mcps_value *value);

/** True for the boolean `true` alone. */
MCPS_API bool mcps_is_true(const mcps_value *value);

/** A string's decoded content, or another scalar's JSON spelling. Empty for the rest. */
MCPS_API mcps_str mcps_text(const mcps_value *value);

/** The source text of a value. Empty if a transform made or changed it. */
MCPS_API mcps_str mcps_spelling(const mcps_value *value);

/** The number of items or members; 0 for a scalar. */
MCPS_API size_t mcps_count(const mcps_value *value);

/** An array's item or a member's value, in source order; NULL past the end. */
MCPS_API const mcps_value *mcps_at(const mcps_value *value, size_t index);

/** A member's key, which in YAML may be any scalar; NULL past the end. */
MCPS_API const mcps_value *mcps_key_at(const mcps_value *object, size_t index);

/** The value of the member with a string key, or NULL. */
MCPS_API const mcps_value *mcps_get(const mcps_value *object, const char *key);

/** Equality as JSON Schema has it: member order does not count, and 1 equals 1.0. */
MCPS_API bool mcps_equal(const mcps_value *a, const mcps_value *b);

#ifdef __cplusplus
}
#endif

#endif
