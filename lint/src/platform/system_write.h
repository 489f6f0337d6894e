/* The system calls with which replace.c writes files. Each `int` result is 0 or an errno value. */
#ifndef MCPL_PLATFORM_SYSTEM_WRITE_H
#define MCPL_PLATFORM_SYSTEM_WRITE_H

#include "platform/system.h"

/* Writes what a symbolic link holds. EINVAL for another kind of file. */
int mcpl_read_link(mcpu_buf *out, const char *path);

typedef struct mcpl_file_state {
    mcpl_file_kind kind;
    uint64_t device, inode, links, owner, group, mode, size;
    uint64_t written_at;
    uint64_t changed_at; /* moves with any change of attributes, and with a rename */
} mcpl_file_state;

/* A missing file is no failure. A `descriptor` other than -1 is asked in place of the path. */
int mcpl_read_file_state(mcpl_file_state *out, const char *path, int descriptor);
int mcpl_check_writable(const char *path);

/* A file that is removed if a signal ends the process. For a program with one thread. */
typedef struct mcpl_temporary mcpl_temporary;

#define MCPL_TEMPORARY_PREFIX ".mcp-lint-"

/* Makes one beside `path`, safely on disk. If `like_existing`, it has the owner, group, mode, ACL
 * and extended attributes of the file at `path`; otherwise those of any new file. ENOTSUP if this
 * process may not make such a file there. */
int mcpl_temporary_new(mcpl_temporary **out, const char *path, bool like_existing, mcps_str bytes);
const char *mcpl_temporary_path(const mcpl_temporary *temporary);

/* The file then outlasts both a signal and mcpl_temporary_free(). */
void mcpl_temporary_keep(mcpl_temporary *temporary);
void mcpl_temporary_free(mcpl_temporary *temporary);

/* This and the next give EBUSY for a file that is a mount point, or that Windows holds open. */
int mcpl_rename_file(const char *from, const char *to);

/* Swaps two names in one step. ENOTSUP where the file system cannot. */
int mcpl_exchange_files(const char *a, const char *b);

/* Asks that a rename to `path` reach the disk before whatever is written next. */
void mcpl_sync_directory_of(const char *path);

/* Writes into an existing file, so that it stays the same file. */
int mcpl_overwrite_file(const char *path, mcps_str bytes);

/* Writes to `descriptor`, or if that is -1 to the pipe or device at `path`. */
int mcpl_write_stream(const char *path, int descriptor, mcps_str bytes);

/* Between these two, which may nest, a signal that would end the process waits. */
void mcpl_hold_signals(void);
void mcpl_release_signals(void);

#endif
