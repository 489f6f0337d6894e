#include "platform/files.h"

#include <errno.h>

/* Without `.`, and without `..` where a name stands before it. Each name ends with a slash. */
static void put_normal(mcpu_buf *out, const char *path)
{
    size_t root = mcpl_root_size(mcps_cstr(path));
    mcps_str rest = mcps_cstr(path + root);

    mcpl_put_with_slashes(out, (mcps_str){path, root});

    size_t floor = out->size;
    for (mcps_str name; mcpu_next_word(&rest, mcpl_separators(), &name);) {
        if (mcpu_is(name, "..") && out->size > floor) {
            size_t slash =
                mcpu_find_last(mcpu_slice(mcpu_buf_text(out), floor, out->size - 1), "/");

            mcpu_truncate(out, floor + slash + 1);
        } else if (!mcpu_is(name, ".")) {
            mcpu_putf(out, "%.*s/", MCPU_SHOW(name));
            floor = mcpu_is(name, "..") ? out->size : floor;
        }
    }
}

typedef struct reading {
    mcpu_buf *out;
    size_t limit;
} reading;

static bool take_bytes(void *user, const char *bytes, size_t size)
{
    reading *r = user;

    if (r->out->size <= r->limit)
        mcpu_put(r->out, mcpu_slice((mcps_str){bytes, size}, 0, r->limit - r->out->size + 1));
    return r->out->status == MCPS_OK;
}

/* With no `out` it only asks what is there. */
static int ask_host(const mcpl_files *files, mcpu_buf *out, const char *path, size_t limit)
{
    mcps_sink sink = {take_bytes, &(reading){out, limit}};
    mcpu_buf normal = {0};

    if (!*path)
        return ENOENT;
    put_normal(&normal, path);
    if (normal.size > mcpl_root_size(mcpu_buf_text(&normal)))
        mcpu_truncate(&normal, normal.size - 1);

    const char *name = normal.size ? mcpu_buf_cstr(&normal) : ".";
    int answer = normal.status ? ENOMEM : files->read(files->user, name, out ? &sink : NULL);
    mcpu_buf_dispose(&normal);
    *files->out_of_memory |= answer == ENOMEM;
    return out && out->status ? ENOMEM : answer;
}

int mcpl_files_read(const mcpl_files *files, mcpu_buf *out, const char *path, size_t limit)
{
    return files->read ? ask_host(files, out, path, limit) : mcpl_read_file(out, path, limit);
}

int mcpl_files_list(const mcpl_files *files, mcpu_buf *out, const char *path)
{
    if (!files->read)
        return mcpl_list_directory(out, path);

    int answer = ask_host(files, out, path, MCPS_MAX_DUMP_BYTES);
    return answer == EISDIR ? 0 : answer ? answer : ENOTDIR;
}

int mcpl_files_list_sorted(const mcpl_files *files, mcpu_buf *names, mcpu_buf *listing,
                           const char *path)
{
    int failure = mcpl_files_list(files, listing, path);
    mcps_str rest = mcpu_buf_text(listing);

    for (mcps_str name; mcpu_next_word(&rest, "/", &name);)
        if (!mcpu_in(name, ". .."))
            MCPU_PUSH(names, mcps_str, name);
    mcpu_buf_sort(names, sizeof(mcps_str), mcpu_by_text);
    return failure || names->status == MCPS_OK ? failure : ENOMEM;
}

int mcpl_files_probe_directory(const mcpl_files *files, const char *path, bool *is_directory)
{
    if (!files->read)
        return mcpl_probe_directory(path, is_directory);

    int answer = ask_host(files, NULL, path, 0);
    *is_directory = answer == EISDIR;
    return *is_directory ? 0 : answer;
}

void mcpl_files_put_real_directory(const mcpl_files *files, mcpu_buf *out, const char *path)
{
    size_t start = out->size;

    if (!files->read || files->is_over_system)
        mcpl_put_real_directory(out, path);
    if (!files->read || out->size > start)
        return;
    mcpu_puts(out, mcpl_root_size(mcps_cstr(path)) ? "" : "./");
    put_normal(out, path);
}

mcpl_file_kind mcpl_files_kind(const mcpl_files *files, const char *path)
{
    if (!files->read)
        return mcpl_file_kind_of(path);

    /* A host does not say what may be executed, so any file may be. */
    int answer = ask_host(files, NULL, path, 0);
    if (answer == 0 && files->is_over_system && mcpl_file_kind_of(path) == MCPL_FILE)
        return MCPL_FILE;
    return answer == EISDIR                        ? MCPL_DIRECTORY
           : answer == ENOENT || answer == ENOTDIR ? MCPL_MISSING
                                                   : MCPL_PROGRAM;
}

void mcpl_files_put_absolute(const mcpl_files *files, mcpu_buf *out, mcps_str path)
{
    enum { MOST_MISSING_FOLDERS = 64 };
    mcps_str folder = mcpl_folder_of(path);
    mcpu_buf directory = mcpu_buf_make(NULL);
    size_t start = out->size;

    for (size_t missing = 0; missing < MOST_MISSING_FOLDERS; missing++) {
        mcpu_truncate(&directory, 0);
        mcpu_put(&directory, folder.size ? folder : mcps_cstr("."));
        mcpl_files_put_real_directory(files, out, mcpu_buf_cstr(&directory));
        if (out->size > start || folder.size <= mcpl_root_size(path))
            break;
        folder = mcpl_folder_of(mcpu_slice(folder, 0, folder.size - 1));
    }
    mcpl_put_with_slashes(out, mcpu_from(path, out->size > start ? folder.size : 0));
    mcpu_buf_fail(out, mcpu_buf_finish(&directory));
}
