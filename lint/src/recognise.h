/* What a file is. `config.yaml` is a common name, so most of this keeps us quiet about others'. */
#ifndef MCPL_RECOGNISE_H
#define MCPL_RECOGNISE_H

#include "config/dialect.h"

/* True for the name of a file that a walk over a directory should check. */
bool mcpl_is_config_path(const char *path);

/* Whose config this is, by its path and then by its content, which need not parse. NULL for a
 * dump, and for JSON or TOML with no sign of MCP; other YAML is taken for Hermes's. */
const mcps__dialect *mcpl_dialect_of(const char *path, mcps_str bytes,
                                     const mcps_allocator *allocator);

/* The same for a file that is known not to be a dump. The only failure is MCPS_ERR_NOMEM. */
mcps_status mcpl_recognise(const mcps__dialect **out, const char *path, mcps_str bytes,
                           const mcps_allocator *allocator);

/* The same by the path alone; NULL if that does not tell. */
const mcps__dialect *mcpl_dialect_of_path(const char *path);

/* True if the file that a path names has other settings too, and so may have no servers. */
bool mcpl_is_settings_file(const mcps__dialect *dialect, const char *path);

/* True for a file that looks like a client's, at a place where that client does not read servers.
 */
bool mcpl_is_unread_path(const char *path);

/* True if text that may not parse has an MCP root key: right, misspelt or another client's. */
bool mcpl_mentions_root_key(mcps_str text);

/* The name of the program, not an MCP client, that this YAML belongs to; or NULL. */
const char *mcpl_other_owner(mcps_str text);

/* True for a mapping with a `command` or a `url`. */
bool mcpl_is_server_like(const mcps_value *value);

/* The same, where there is also a sign that the server speaks MCP. */
bool mcpl_is_mcp_server(const mcps_value *entry);

/* True if this key of the root, which is not the right one, is meant to hold MCP servers. */
bool mcpl_is_mistaken_root(const mcps_value *key, const mcps_value *value);

/* True for a top-level key that Hermes has, other than its servers. */
bool mcpl_is_hermes_section(const mcps_value *key);

#endif
