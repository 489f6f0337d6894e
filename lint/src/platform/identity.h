/* Which file a name stands for. */
#ifndef MCPL_PLATFORM_IDENTITY_H
#define MCPL_PLATFORM_IDENTITY_H

#include "platform/system_write.h"

/* Writes where a path's symbolic links end, whether or not a file is there. If `descriptor` is
 * given, it gets the number that a path such as /dev/stdout stands for, and otherwise -1. Returns 0
 * or an errno value. */
int mcpl_follow_links(mcpu_buf *out, int *descriptor, const char *path);

/* Writes a text that all names of one regular file share, even before the file exists. Writes
 * nothing for a pipe or a device. A `descriptor` other than -1 is asked in place of the path. */
void mcpl_put_file_identity(mcpu_buf *out, const char *path, int descriptor);

#endif
