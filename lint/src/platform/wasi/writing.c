#include "platform/paths.h"
#include "platform/wasi/host.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

struct mcpl_temporary {
    mcpu_buf path;
    bool is_kept;
};

int mcpl_read_link(mcpu_buf *out, const char *path)
{
    return host_read_link(out, path);
}

int mcpl_read_file_state(mcpl_file_state *out, const char *path, int descriptor)
{
    mcpl_host_stat info;
    int error = descriptor >= 0 ? host_fstat(&info, descriptor) : host_stat(&info, path);

    *out = (mcpl_file_state){MCPL_MISSING};
    if (error)
        return error == ENOENT ? 0 : error;
    *out = (mcpl_file_state){
        .kind = mcpl_host_kind(&info),
        .device = info.device,
        .inode = info.inode,
        .links = info.links,
        .owner = info.owner,
        .group = info.group,
        .mode = info.mode,
        .size = info.size,
        .written_at = info.written_at,
        .changed_at = info.changed_at,
    };
    return 0;
}

int mcpl_check_writable(const char *path)
{
    return host_check_writable(path);
}

int mcpl_temporary_new(mcpl_temporary **out, const char *path, bool like_existing, mcps_str bytes)
{
    *out = NULL;
    /* Node.js can copy neither an ACL nor extended attributes. */
    if (like_existing)
        return ENOTSUP;

    mcpl_temporary *temporary = calloc(1, sizeof *temporary);
    if (!temporary)
        return ENOMEM;
    mcpu_putf(&temporary->path, "%.*s" MCPL_TEMPORARY_PREFIX "%08" PRIx32,
              MCPU_SHOW(mcpl_folder_of(mcps_cstr(path))), host_random());

    int error = temporary->path.status
                    ? ENOMEM
                    : host_create_file(temporary->path.data, bytes.data, bytes.size);
    temporary->is_kept = error == ENOMEM || error == EEXIST;
    if (error)
        mcpl_temporary_free(temporary);
    else
        *out = temporary;
    return error;
}

const char *mcpl_temporary_path(const mcpl_temporary *temporary)
{
    return temporary->path.data;
}

void mcpl_temporary_keep(mcpl_temporary *temporary)
{
    temporary->is_kept = true;
}

void mcpl_temporary_free(mcpl_temporary *temporary)
{
    if (!temporary)
        return;
    if (!temporary->is_kept)
        (void)host_remove(temporary->path.data);
    mcpu_buf_dispose(&temporary->path);
    free(temporary);
}

int mcpl_rename_file(const char *from, const char *to)
{
    return host_rename(from, to);
}

int mcpl_exchange_files(const char *a, const char *b)
{
    (void)a, (void)b;
    return ENOTSUP;
}

void mcpl_sync_directory_of(const char *path)
{
    (void)host_sync_directory_of(path);
}

int mcpl_overwrite_file(const char *path, mcps_str bytes)
{
    return host_overwrite_file(path, bytes.data, bytes.size);
}

int mcpl_write_stream(const char *path, int descriptor, mcps_str bytes)
{
    return host_write_stream(path, descriptor, bytes.data, bytes.size);
}

static unsigned holds;

void mcpl_hold_signals(void)
{
    if (holds++ == 0)
        host_hold_signals(true);
}

void mcpl_release_signals(void)
{
    if (--holds == 0)
        host_hold_signals(false);
}
