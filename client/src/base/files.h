/* Files that are private to the user. Each function returns 0 or an errno value. */
#ifndef MCPC_BASE_FILES_H
#define MCPC_BASE_FILES_H

#include "base/text.h"

/* Appends a file's content; EFBIG beyond `limit` bytes. */
int mcpc__read_file(mcpc__buf *buf, const char *path, size_t limit);

/* Makes the directories that lead to a file, with mode 0700. */
int mcpc__make_parents(const char *path);

int mcpc__write_all(int fd, mcps_str bytes);

/* Replaces a file, or a symbolic link's target, in one step, with mode 0600. */
int mcpc__replace_file(const char *path, mcps_str bytes);

/* Opens a file to lock or append to, making it and its directories. It is closed on exec. */
int mcpc__open_private(int *fd, const char *path, int flags);

/* Writes a name so that it is one harmless, short path segment. Names may come out alike. */
void mcpc__put_file_name(mcpc__buf *buf, const char *name);

#endif
