/* What a file is. `config.yaml` is a common name, so most of this keeps us quiet about others'. */
#ifndef MCPL_RECOGNISE_H
#define MCPL_RECOGNISE_H

#include "base/value.h"

/* True if text that may not parse has an MCP root key: right, misspelt or another client's. */
bool mcpl_mentions_root_key(mcps_str text);

/* The name of the other program whose config this is, or NULL. `root` is NULL if it did not parse.
 */
const char *mcpl_other_owner(const char *path, mcps_str text, const mcps_value *root);

/* True for a mapping with a `command` or a `url`. */
bool mcpl_is_server_like(const mcps_value *value);

/* True if this key of the root, which is not the right one, is meant to hold MCP servers. */
bool mcpl_is_mistaken_root(const mcps_value *key, const mcps_value *value);

/* True for a top-level key that Hermes has, other than its servers. */
bool mcpl_is_hermes_section(const mcps_value *key);

#endif
