/* How this system writes a path. Windows takes both slashes, and has drives and shares. */
#ifndef MCPL_PLATFORM_PATHS_H
#define MCPL_PLATFORM_PATHS_H

#include "platform/system.h"

static inline const char *mcpl_separators(void)
{
    return mcpl_is_on_windows() ? "/\\" : "/";
}

/* By default; a disk can be set up otherwise. */
static inline bool mcpl_ignores_case(void)
{
#ifdef __APPLE__
    return true;
#else
    return mcpl_is_on_windows();
#endif
}

static inline bool mcpl_has_separator(mcps_str path)
{
    return mcpu_has_any(path, mcpl_separators());
}

/* The size of `/`, or on Windows also of `C:`, `C:\` or `\\server\share\`; 0 for a relative path.
 */
size_t mcpl_root_size(mcps_str path);

/* With its final separator; empty for a bare name. */
mcps_str mcpl_folder_of(mcps_str path);

static inline mcps_str mcpl_name_of(mcps_str path)
{
    return mcpu_from(path, mcpl_folder_of(path).size);
}

/* Writes a path with slashes as its separators. */
void mcpl_put_with_slashes(mcpu_buf *out, mcps_str path);

/* The same for a directory, so that a name can follow. */
void mcpl_put_folder(mcpu_buf *out, mcps_str directory);

/* Writes `path` as seen from `directory`, which may be empty. */
void mcpl_put_joined(mcpu_buf *out, mcps_str directory, mcps_str path);

/* Writes the way from a folder to a file. Both are absolute, with slashes, and the folder ends with
 * one. On another drive that is the file's whole path. */
void mcpl_put_relative(mcpu_buf *out, mcps_str folder, mcps_str file);

/* Makes a directory and those above it, unless they exist. Returns 0 or an errno value. */
int mcpl_make_directories(const char *path);

#endif
