/* Whose config a file is, by its path and by its content, which need not parse. */
#ifndef MCPS_CONFIG_RECOGNISE_H
#define MCPS_CONFIG_RECOGNISE_H

#include "config/dialect.h"

/* True for the name of a file that a walk over a directory should check. */
bool mcps__is_config_path(const char *path);

/* NULL if the path does not tell. */
const mcps__dialect *mcps__dialect_of_path(const char *path);

/* True if the file that a path names has other settings too, and so may have no servers. */
bool mcps__is_settings_file(const mcps__dialect *dialect, const char *path);

/* True for a file that looks like a client's, at a place where that client does not read servers.
 */
bool mcps__is_unread_path(const char *path);

/* As mcps_config_recognise(), with NULL for a file of no dialect. The only failure is
 * MCPS_ERR_NOMEM. */
mcps_status mcps__recognise(const mcps__dialect **out, const char *path, mcps_str bytes,
                            const mcps_allocator *allocator);

/* True for a mapping with a `command` or a `url`. */
bool mcps__is_server_like(const mcps_value *value);

/* The same, where there is also a sign that the server speaks MCP. */
bool mcps__is_mcp_server(const mcps_value *entry);

bool mcps__is_yaml_name(const char *path);
bool mcps__is_toml_name(const char *path);
bool mcps__is_json_name(const char *path);
bool mcps__starts_like_toml(mcps_str text);

/* True if a line of YAML starts with one of `keys`, which are separated by spaces. */
bool mcps__has_top_key(mcps_str text, const char *keys);

bool mcps__any_child(const mcps_value *value, bool (*test)(const mcps_value *child));

#endif
