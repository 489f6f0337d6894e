#include "platform/replace.h"

#include "platform/identity.h"

#include <errno.h>

enum { STANDARD_INPUT, STANDARD_OUTPUT };

const char *mcpl_write_failure_text(int failure)
{
    switch (failure) {
    case MCPL_NOT_REGULAR:
        return "not a regular file";
    case MCPL_EDITED:
        return "it has changed since it was read, and is left as it is now";
    case MCPL_EDITED_TWICE:
        return "it was edited twice while it was being replaced";
    case MCPL_DAMAGED:
        return "the write failed midway, and so did putting the old content back";
    default:
        return strerror(failure);
    }
}

static int locate(mcpu_buf *path, int *descriptor, const char *name, mcpl_use use)
{
    *descriptor = -1;
    if (strcmp(name, "-") != 0)
        return mcpl_follow_links(path, descriptor, name);
    *descriptor = use == MCPL_READ ? STANDARD_INPUT : STANDARD_OUTPUT;
    return 0;
}

/* Returns the descriptor that the name stands for, or -1. */
static int identify(mcpu_buf *out, const char *name, mcpl_use use)
{
    mcpu_buf path = mcpu_buf_make(NULL);
    int descriptor;

    if (locate(&path, &descriptor, name, use) == 0)
        mcpl_put_file_identity(out, mcpu_buf_cstr(&path), descriptor);
    mcpu_buf_fail(out, mcpu_buf_finish(&path));
    return descriptor;
}

void mcpl_put_identity(mcpu_buf *out, const char *name, mcpl_use use)
{
    identify(out, name, use);
}

bool mcpl_outputs_collide(const char *a, const char *b)
{
    mcpu_buf first = mcpu_buf_make(NULL);
    mcpu_buf second = mcpu_buf_make(NULL);
    int one = identify(&first, a, MCPL_WRITTEN);
    int other = identify(&second, b, MCPL_WRITTEN);
    /* Standard output and standard error often share a log, and then take turns. */
    bool collide =
        one >= 0 && other >= 0
            ? one == other
            : first.status != MCPS_OK || second.status != MCPS_OK ||
                  (first.size && mcpu_same(mcpu_buf_text(&first), mcpu_buf_text(&second)));

    mcpu_buf_dispose(&first);
    mcpu_buf_dispose(&second);
    return collide;
}

static int hold_content(mcpl_output *output, mcpl_write_method method, mcps_str content)
{
    output->method = method;
    mcpu_put(&output->content, content);
    return output->content.status == MCPS_OK ? 0 : ENOMEM;
}

static int stage_at(mcpl_output *output, const char *path, mcps_str content)
{
    /* By its name, as a link in /proc can lead to a pipe that has no path. */
    int failure = mcpl_read_file_state(&output->state, output->name, -1);
    mcpl_file_kind kind = output->state.kind;

    if (failure)
        return failure;
    if (output->original.data && kind != MCPL_FILE)
        return kind == MCPL_MISSING ? MCPL_EDITED : MCPL_NOT_REGULAR;
    if (kind == MCPL_MISSING)
        return mcpl_temporary_new(&output->temporary, path, false, content);
    /* A rename would pass over the file's own permissions. */
    failure = kind == MCPL_DIRECTORY ? EISDIR : mcpl_check_writable(output->name);
    if (failure)
        return failure;
    if (kind == MCPL_SPECIAL)
        return hold_content(output, MCPL_BY_STREAM, content);
    failure = output->state.links > 1 ? ENOTSUP
                                      : mcpl_temporary_new(&output->temporary, path, true, content);
    return failure == ENOTSUP ? hold_content(output, MCPL_BY_OVERWRITE, content) : failure;
}

int mcpl_stage(mcpl_output *out, const char *name, mcps_str content, mcps_str original)
{
    *out = (mcpl_output){name, mcpu_buf_make(NULL), -1, .content = mcpu_buf_make(NULL),
                         .original = original};

    int failure = original.data ? mcpl_follow_links(&out->path, NULL, name)
                                : locate(&out->path, &out->descriptor, name, MCPL_WRITTEN);
    if (failure)
        return failure;
    return out->descriptor >= 0 ? hold_content(out, MCPL_BY_STREAM, content)
                                : stage_at(out, out->path.data, content);
}

/* False, too, if the file cannot be read. */
static bool holds(const char *path, mcps_str bytes)
{
    mcpu_buf found = mcpu_buf_make(NULL);
    mcpl_file_state state;
    /* Reading would wait, if a pipe had taken the file's place. */
    bool is_same = mcpl_read_file_state(&state, path, -1) == 0 && state.kind == MCPL_FILE &&
                   mcpl_read_file(&found, path, bytes.size) == 0 &&
                   mcpu_same(mcpu_buf_text(&found), bytes);

    mcpu_buf_dispose(&found);
    return is_same;
}

/* `was_renamed` allows for what a rename does to a file's state. */
static bool is_still(const char *path, const mcpl_file_state *then, bool was_renamed)
{
    mcpl_file_state now;

    return mcpl_read_file_state(&now, path, -1) == 0 && now.kind == then->kind &&
           now.inode == then->inode && now.links == then->links && now.owner == then->owner &&
           now.group == then->group && now.mode == then->mode && now.size == then->size &&
           now.written_at == then->written_at &&
           (was_renamed || now.changed_at == then->changed_at);
}

static bool is_unedited(const mcpl_output *output)
{
    const char *path = output->path.data;

    return !output->original.data ||
           (holds(path, output->original) && is_still(path, &output->state, false));
}

static int overwrite(const mcpl_output *output)
{
    const char *path = output->path.data;
    mcpu_buf before = mcpu_buf_make(NULL);
    int failure = output->original.data ? 0 : mcpl_read_file(&before, path, SIZE_MAX / 2);
    mcps_str old = output->original.data ? output->original : mcpu_buf_text(&before);

    if (!failure && !is_unedited(output))
        failure = MCPL_EDITED;
    if (!failure) {
        failure = mcpl_overwrite_file(path, mcpu_buf_text(&output->content));
        if (failure && mcpl_overwrite_file(path, old) != 0 && !holds(path, old))
            failure = MCPL_DAMAGED;
    }
    mcpu_buf_dispose(&before);
    return failure;
}

/* An edit can be saved after any check. So the files are swapped, the old one is checked when no
 * editor can open it any more, and they are swapped back if it has changed. */
static int exchange(mcpl_output *output, const char *temporary)
{
    const char *path = output->path.data;
    mcpl_file_state staged;
    int failure = mcpl_read_file_state(&staged, temporary, -1);

    if (!failure)
        failure = mcpl_exchange_files(temporary, path);
    if (failure)
        return failure == ENOENT ? MCPL_EDITED : failure;
    if (holds(temporary, output->original) && is_still(temporary, &output->state, true))
        return 0;
    if (mcpl_exchange_files(temporary, path) == 0 && is_still(temporary, &staged, true))
        return MCPL_EDITED;
    mcpl_temporary_keep(output->temporary);
    return MCPL_EDITED_TWICE;
}

static int move_in(mcpl_output *output)
{
    const char *temporary = mcpl_temporary_path(output->temporary);
    int failure = output->original.data ? exchange(output, temporary) : ENOTSUP;

    if (failure == ENOTSUP)
        failure =
            is_unedited(output) ? mcpl_rename_file(temporary, output->path.data) : MCPL_EDITED;
    /* A file that is mounted by itself, as into a container, cannot be renamed over. */
    if (failure == EBUSY) {
        failure = mcpl_read_file(&output->content, temporary, SIZE_MAX / 2);
        return failure ? failure : overwrite(output);
    }
    return failure;
}

static int put_in_place(mcpl_output *output)
{
    if (output->method == MCPL_BY_RENAME)
        return move_in(output);
    if (output->method == MCPL_BY_OVERWRITE)
        return overwrite(output);

    /* A pipe may wait for its reader without end. */
    mcpl_release_signals();
    int failure =
        mcpl_write_stream(output->name, output->descriptor, mcpu_buf_text(&output->content));
    mcpl_hold_signals();
    return failure;
}

int mcpl_commit(mcpl_output *outputs, size_t count, size_t *failed)
{
    int failure = 0;

    for (*failed = 0; *failed < count; ++*failed)
        if (!is_unedited(&outputs[*failed]))
            return MCPL_EDITED;
    mcpl_hold_signals();
    while (*failed > 0 && !failure) {
        mcpl_output *output = &outputs[--*failed];

        failure = put_in_place(output);
        output->is_in_place = !failure;
        /* The others rely on the first, also after a power cut. */
        if (!failure && count > 1 && *failed == count - 1 && output->method == MCPL_BY_RENAME)
            mcpl_sync_directory_of(output->path.data);
    }
    mcpl_release_signals();
    return failure;
}

void mcpl_output_dispose(mcpl_output *output)
{
    mcpl_temporary_free(output->temporary);
    mcpu_buf_dispose(&output->content);
    mcpu_buf_dispose(&output->path);
}
