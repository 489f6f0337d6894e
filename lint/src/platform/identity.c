#include "platform/identity.h"

#include "platform/paths.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_LINKS = 40 };

static int descriptor_named(mcps_str path)
{
    mcps_str name = mcpl_name_of(path);
    bool is_number = name.size > 0 && name.size < 10 && mcpu_span(name, "0123456789") == name.size;

    return is_number && mcpu_in(mcpl_folder_of(path), "/dev/fd/ /proc/self/fd/")
               ? (int)strtol(name.data, NULL, 10)
               : -1;
}

/* Replaces a link's path with its target's. EINVAL or ENOENT where the links end. */
static int follow_link(mcpu_buf *path)
{
    mcpu_buf target = mcpu_buf_make(NULL);
    int error = mcpl_read_link(&target, path->data);

    if (!error) {
        bool is_absolute = mcpl_root_size(mcpu_buf_text(&target)) > 0;

        mcpu_truncate(path, is_absolute ? 0 : mcpl_folder_of(mcpu_buf_text(path)).size);
        mcpu_put(path, mcpu_buf_text(&target));
    }
    return mcpu_buf_finish(&target) == MCPS_OK ? error : ENOMEM;
}

int mcpl_follow_links(mcpu_buf *out, int *descriptor, const char *path)
{
    mcpl_file_state state;
    /* The system may forbid following a link that it lets us read, such as a stranger's in /tmp. */
    int error = *path ? mcpl_read_file_state(&state, path, -1) : ENOENT;

    mcpu_putf(out, "%s%s", mcpl_folder_of(mcps_cstr(path)).size ? "" : "./", path);
    for (int links = 0; !error && links <= MOST_LINKS; links++) {
        if (out->status != MCPS_OK)
            return ENOMEM;
        if (descriptor && (*descriptor = descriptor_named(mcpu_buf_text(out))) >= 0)
            return 0;
        error = follow_link(out);
        if (error == EINVAL || error == ENOENT)
            return 0;
    }
    return error ? error : ELOOP;
}

static void put_inode(mcpu_buf *out, const mcpl_file_state *state)
{
    mcpu_putf(out, "%" PRIu64 ":%" PRIu64, state->device, state->inode);
}

static void put_identity_by_name(mcpu_buf *out, mcps_str path)
{
    mcpu_buf directory = mcpu_buf_make(NULL);
    mcps_str name = mcpl_name_of(path);
    mcpl_file_state state;

    mcpu_putf(&directory, "%.*s.", MCPU_SHOW(mcpl_folder_of(path)));
    if (mcpl_read_file_state(&state, mcpu_buf_cstr(&directory), -1) == 0 &&
        state.kind == MCPL_DIRECTORY) {
        if (state.inode)
            put_inode(out, &state);
        else
            mcpl_put_real_directory(out, directory.data);
        mcpu_putc(out, '/');
        for (size_t i = 0; i < name.size; i++)
            mcpu_putc(out, (char)(mcpl_ignores_case() ? mcpu_lower(name.data[i]) : name.data[i]));
    }
    mcpu_buf_fail(out, mcpu_buf_finish(&directory));
}

void mcpl_put_file_identity(mcpu_buf *out, const char *path, int descriptor)
{
    mcpl_file_state state;

    (void)mcpl_read_file_state(&state, path, descriptor);
    /* Some network drives give every file the number 0. */
    if (state.kind == MCPL_FILE && state.inode)
        put_inode(out, &state);
    else if ((state.kind == MCPL_FILE || state.kind == MCPL_MISSING) && descriptor < 0)
        put_identity_by_name(out, mcps_cstr(path));
}
