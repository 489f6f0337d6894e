/* The files that a check reads: the system's, or those of a host's callback. */
#ifndef MCPL_PLATFORM_FILES_H
#define MCPL_PLATFORM_FILES_H

#include "platform/paths.h"

#include <mcplint.h>

/* Zeroed, it stands for the system's. */
typedef struct mcpl_files {
    mcpl_read_fn read;
    void *user;
    bool *out_of_memory; /* set where a question that cannot fail got no answer for that reason */
    bool is_over_system; /* `read` stands in front of the system's files, whose links still count */
} mcpl_files;

/* Each does what the function of like name in system.h does. */
int mcpl_files_read(const mcpl_files *files, mcpu_buf *out, const char *path, size_t limit);
int mcpl_files_list(const mcpl_files *files, mcpu_buf *out, const char *path);
int mcpl_files_probe_directory(const mcpl_files *files, const char *path, bool *is_directory);
void mcpl_files_put_real_directory(const mcpl_files *files, mcpu_buf *out, const char *path);
mcpl_file_kind mcpl_files_kind(const mcpl_files *files, const char *path);

/* Adds a folder's names to the vector `names`, sorted and without `.` and `..`. They lie in
 * `listing`. Returns 0 or an errno value. */
int mcpl_files_list_sorted(const mcpl_files *files, mcpu_buf *names, mcpu_buf *listing,
                           const char *path);

/* Writes the real directory of a path, and then its last name as it is. Folders at its end that
 * are missing stay as they are too. */
void mcpl_files_put_absolute(const mcpl_files *files, mcpu_buf *out, mcps_str path);

static inline bool mcpl_files_has_regular(const mcpl_files *files, const char *path)
{
    mcpl_file_kind kind = mcpl_files_kind(files, path);

    return kind == MCPL_FILE || kind == MCPL_PROGRAM;
}

#endif
