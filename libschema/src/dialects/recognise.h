/* Whose config a file is, by its path and by its content, which need not parse. */
#ifndef MCPS_DIALECTS_RECOGNISE_H
#define MCPS_DIALECTS_RECOGNISE_H

#include "dialects/dialect.h"

/* True for the name of a file that a walk over a directory should check. */
bool mcps__is_config_path(const char *path);

/* True for a folder that a client's path goes through, such as `.kiro` or `.kiro/settings`. */
bool mcps__is_client_folder(const char *path);

/* True if the path fits the row's pattern, whatever else the row asks for. */
bool mcps__is_at(const mcps__location *place, const char *path);

/* Gives the start of the path that names the file's project, without a final separator. False for
 * a file that lies in no project. */
bool mcps__find_project(mcps_str *folder, mcps_str path);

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

/* A file whose path does not tell, as a dialect's `claim` sees it. */
typedef struct mcps__sample {
    mcps__syntax syntax;
    mcps_str text;
    mcps_doc *doc;
    enum { MCPS__UNPARSED, MCPS__PARSED, MCPS__BROKEN } state;
} mcps__sample;

/* Parses it on first use. NULL if it is broken, and then only its text can tell. */
const mcps_value *mcps__sample_root(mcps__sample *sample);

/* True for a mapping with a `command` or a `url`. */
bool mcps__is_server_like(const mcps_value *value);

/* The same, where there is also a sign that the server speaks MCP. */
bool mcps__is_mcp_server(const mcps_value *entry);

bool mcps__any_child(const mcps_value *value, bool (*test)(const mcps_value *child));

#endif
