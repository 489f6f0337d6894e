/* Finds the `.mcp-lint.yaml` that applies to a file. */
#ifndef MCPL_SETTINGS_FIND_H
#define MCPL_SETTINGS_FIND_H

#include "settings/settings.h"

/* Writes the path of the nearest settings above an absolute path. Returns the size of their folder,
 * or 0 if there are none. */
size_t mcpl_find_settings(mcpu_buf *out, const mcpl_files *files, mcps_str path);

#endif
