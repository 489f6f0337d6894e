#include "platform/programs.h"

static mcpl_file_kind kind_found(mcpl_program_search *search)
{
    return mcpl_files_kind(search->files, mcpu_buf_cstr(&search->path));
}

static mcpl_file_kind find_with_extension(mcpl_program_search *search, mcps_str name)
{
    mcps_str rest = search->extensions.size ? search->extensions : mcps_cstr(".COM;.EXE;.BAT;.CMD");
    mcpl_file_kind as_written = kind_found(search);
    size_t size = search->path.size;

    if (as_written == MCPL_PROGRAM && mcpu_has(mcpl_name_of(name), "."))
        return MCPL_PROGRAM;
    for (mcps_str extension; mcpu_next_word(&rest, ";", &extension);) {
        mcpu_truncate(&search->path, size);
        mcpu_put(&search->path, extension);
        if (kind_found(search) == MCPL_PROGRAM)
            return MCPL_PROGRAM;
    }
    /* Such as the shell script `npx`, which Windows cannot run. */
    return as_written == MCPL_PROGRAM ? MCPL_FILE : as_written;
}

mcpl_file_kind mcpl_find_program_in(mcpl_program_search *search, mcps_str directory, mcps_str name)
{
    mcpu_truncate(&search->path, 0);
    mcpl_put_joined(&search->path, directory, name);
    return mcpl_is_on_windows() ? find_with_extension(search, name) : kind_found(search);
}

bool mcpl_find_program_on(mcpl_program_search *search, mcps_str directories, mcps_str name)
{
    bool is_on_windows = mcpl_is_on_windows();

    for (mcps_str directory; mcpu_next_word(&directories, is_on_windows ? ";" : ":", &directory);) {
        if (is_on_windows && mcpu_starts(directory, "\""))
            directory = mcpu_before(mcpu_from(directory, 1), '"');
        if (directory.size && mcpl_find_program_in(search, directory, name) == MCPL_PROGRAM)
            return true;
    }
    return false;
}
