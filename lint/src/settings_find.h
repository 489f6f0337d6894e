/* Finds the `.mcp-lint.yaml` that a file stands under. */
#ifndef MCPL_SETTINGS_FIND_H
#define MCPL_SETTINGS_FIND_H

#include "settings.h"

/* Writes the absolute path of the nearest settings and returns true, if there are any. `within`
 * receives the file's path from their directory. */
bool mcpl_find_settings(mcps__buf *out, mcps__buf *within, const char *path);

#endif
