/* Writers for the three syntaxes of config files. Each takes an object whose keys are strings, and
 * whose scalars are strings that pass mcpl_is_writable(), booleans and plain decimal numbers. */
#ifndef MCPL_CONVERT_EMIT_H
#define MCPL_CONVERT_EMIT_H

#include "read/syntax.h"

/* False for text with a lone surrogate, which only JSON can spell and no process can be given. */
bool mcpl_is_writable(mcps_str text);

/* In TOML `root` has one member, which holds the servers. */
void mcpl_emit_file(mcpu_buf *out, const mcps_value *root, mcps__syntax syntax);

/* The rest write parts, for a file that is edited. Their lines end in LF but for the last, and are
 * indented by two spaces. */

/* True for what every syntax writes on one line. */
bool mcpl_is_flat(const mcps_value *value);
void mcpl_emit_inline(mcpu_buf *out, const mcps_value *value, mcps__syntax syntax);

/* With what parts it from its value. */
void mcpl_emit_key(mcpu_buf *out, const mcps_value *key, mcps__syntax syntax);

/* JSON. */
void mcpl_emit_indented(mcpu_buf *out, const mcps_value *value);

/* YAML: a value; the same after a colon or a dash; and a member, or an item if `key` is NULL. */
void mcpl_emit_block(mcpu_buf *out, const mcps_value *value);
void mcpl_emit_block_value(mcpu_buf *out, const mcps_value *value, bool is_item);
void mcpl_emit_block_entry(mcpu_buf *out, const mcps_value *key, const mcps_value *value);

typedef struct mcpl_table_name {
    const struct mcpl_table_name *parent;
    mcps_str key;
} mcpl_table_name;

/* TOML: one server, or all of them if `name` has no parent and is not that of an item. */
void mcpl_emit_tables(mcpu_buf *out, const mcpl_table_name *name, const mcps_value *value,
                      bool is_item);

#endif
