#include "platform/paths.h"

#include <errno.h>

static bool has_separator_at(mcps_str path, size_t index)
{
    return mcpu_is_any(mcpu_byte(path, index), mcpl_separators());
}

static size_t past_name(mcps_str path, size_t start)
{
    size_t size = mcpu_find_any(mcpu_from(path, start), mcpl_separators());

    return size == MCPU_NOT_FOUND ? path.size : start + size + 1;
}

size_t mcpl_root_size(mcps_str path)
{
    if (!mcpl_is_on_windows())
        return mcpu_starts(path, "/");
    if (mcpu_is_lower(mcpu_lower(mcpu_byte(path, 0))) && mcpu_byte(path, 1) == ':')
        return has_separator_at(path, 2) ? 3 : 2;
    if (!has_separator_at(path, 0) || !has_separator_at(path, 1))
        return has_separator_at(path, 0);

    /* `\\?\C:\` has two names, as a share has, and `\\?\UNC\server\share\` has four. */
    bool is_long_share = mcpu_byte(path, 2) == '?' && mcpu_starts_nocase(mcpu_from(path, 4), "UNC");
    return past_name(path, past_name(path, is_long_share ? past_name(path, 4) : 2));
}

mcps_str mcpl_folder_of(mcps_str path)
{
    size_t size = mcpu_find_last(path, mcpl_separators()) + 1;

    return mcpu_slice(path, 0, size ? size : mcpl_root_size(path));
}

void mcpl_put_with_slashes(mcpu_buf *out, mcps_str path)
{
    size_t start = out->size;

    mcpu_put(out, path);
    for (size_t i = start; mcpl_is_on_windows() && i < out->size; i++)
        if (out->data[i] == '\\')
            out->data[i] = '/';
}

void mcpl_put_folder(mcpu_buf *out, mcps_str directory)
{
    mcpl_put_with_slashes(out, directory);
    if (mcpl_name_of(directory).size)
        mcpu_putc(out, '/');
}

void mcpl_put_joined(mcpu_buf *out, mcps_str directory, mcps_str path)
{
    if (!mcpl_root_size(path))
        mcpl_put_folder(out, directory);
    mcpu_put(out, path);
}

void mcpl_put_relative(mcpu_buf *out, mcps_str folder, mcps_str file)
{
    size_t shared = 0;

    for (size_t i = 0; i < folder.size && mcpu_byte(file, i) == folder.data[i]; i++)
        shared = folder.data[i] == '/' ? i + 1 : shared;
    if (shared < mcpl_root_size(folder))
        shared = folder.size = 0;
    for (size_t i = shared; i < folder.size; i++)
        mcpu_puts(out, folder.data[i] == '/' ? "../" : "");
    mcpu_put(out, mcpu_from(file, shared));
}

int mcpl_make_directories(const char *path)
{
    mcps_str whole = mcps_cstr(path);
    mcpu_buf part = mcpu_buf_make(NULL);
    int error = *path ? 0 : ENOENT;

    for (size_t end = mcpl_root_size(whole); end < whole.size && !error;) {
        end = past_name(whole, end);
        mcpu_truncate(&part, 0);
        mcpu_put(&part, mcpu_slice(whole, 0, end - has_separator_at(whole, end - 1)));
        error = mcpl_make_directory(mcpu_buf_cstr(&part));
        if (error && mcpl_file_kind_of(mcpu_buf_cstr(&part)) == MCPL_DIRECTORY)
            error = 0;
    }
    return mcpu_buf_finish(&part) == MCPS_OK ? error : ENOMEM;
}
