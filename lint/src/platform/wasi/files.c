#include "platform/paths.h"
#include "platform/wasi/host.h"

#include <errno.h>

int mcpl_read_file(mcpu_buf *out, const char *path, size_t limit)
{
    /* An empty file has content too, and callers tell that from its data. */
    return mcpu_buf_reserve(out, 1) ? host_read_file(out, path, limit) : ENOMEM;
}

int mcpl_read_input(char *bytes, size_t room, size_t *size)
{
    *size = 0;
    return host_read_input(bytes, room, size);
}

int mcpl_list_directory(mcpu_buf *out, const char *path)
{
    return host_list_directory(out, path);
}

int mcpl_probe_directory(const char *path, bool *is_directory)
{
    mcpl_host_stat info;
    int error = host_lstat(&info, path);

    *is_directory = !error && mcpl_host_kind(&info) == MCPL_DIRECTORY;
    return error == ENOENT ? 0 : error;
}

void mcpl_put_real_directory(mcpu_buf *out, const char *path)
{
    mcpu_buf real = mcpu_buf_make(NULL);

    if (host_real_path(&real, path) == 0)
        mcpl_put_folder(out, mcpu_buf_text(&real));
    mcpu_buf_fail(out, mcpu_buf_finish(&real));
}

mcpl_file_kind mcpl_file_kind_of(const char *path)
{
    mcpl_host_stat info;
    mcpl_file_kind kind = host_stat(&info, path) ? MCPL_MISSING : mcpl_host_kind(&info);

    return kind == MCPL_FILE && host_check_executable(path) == 0 ? MCPL_PROGRAM : kind;
}

int mcpl_make_directory(const char *path)
{
    return host_make_directory(path);
}
