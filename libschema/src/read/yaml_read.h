/* The parts of the YAML reader: events to values, the types of scalars, and error messages. */
#ifndef MCPS_READ_YAML_READ_H
#define MCPS_READ_YAML_READ_H

#include "base/value.h"

/* Sets `*root` from the text of an opened document. A failure has an offset but no position.
 * The flags are those of mcps_read_yaml(). */
mcps_status mcps__parse_yaml_as(mcps_doc *doc, unsigned flags, const mcps_value **root,
                                mcps_error *error);

/* The tags of YAML 1.1 that a safe loader knows. */
typedef enum mcps__yaml_tag {
    MCPS__TAG_UNKNOWN,
    MCPS__TAG_NULL,
    MCPS__TAG_BOOL,
    MCPS__TAG_INT,
    MCPS__TAG_FLOAT,
    MCPS__TAG_STR,
    MCPS__TAG_BINARY,
    MCPS__TAG_TIMESTAMP,
    MCPS__TAG_MERGE,
    MCPS__TAG_VALUE,
    MCPS__TAG_SEQ,
    MCPS__TAG_OMAP,
    MCPS__TAG_PAIRS,
    MCPS__TAG_MAP,
    MCPS__TAG_SET
} mcps__yaml_tag;

mcps__yaml_tag mcps__yaml_tag_named(const char *uri);

/* The type that YAML 1.1 gives an unquoted scalar. */
mcps__yaml_tag mcps__yaml_resolve(mcps_str plain);

/* The type that the core schema of YAML 1.2 gives one. `<<` still merges, as in most loaders. */
mcps__yaml_tag mcps__yaml_resolve_core(mcps_str plain);

/* Writes the value's text and sets its kind. MCPS_ERR_SYNTAX if the scalar does not fit its tag,
 * MCPS_ERR_LIMIT for an integer that is too long. */
mcps_status mcps__yaml_construct(mcpu_buf *out, mcps_kind *kind, mcps__yaml_tag tag, mcps_str text);

/* The same for the core schema, where `010` is ten and `0o10` is eight. */
mcps_status mcps__yaml_construct_core(mcpu_buf *out, mcps_kind *kind, mcps__yaml_tag tag,
                                      mcps_str text);

/* Python's own limit on the digits of an integer that is converted to or from text. */
#define MCPS__YAML_MAX_DIGITS 4300

/* What libyaml said of a syntax error. */
typedef struct mcps__yaml_problem {
    const char *problem;
    const char *context;
    size_t offset;
    size_t context_offset;
} mcps__yaml_problem;

mcps_status mcps__yaml_explain(mcps_error *error, mcps_str text, const mcps__yaml_problem *problem);

/* Fills `out` if libfyaml finds its first fault on the same line and quotes none of the text. */
bool mcps__yaml_second_opinion(char *out, size_t size, mcps_str text, size_t offset);

#endif
