#include "settings/find.h"

size_t mcpl_find_settings(mcpu_buf *out, const mcpl_files *files, mcps_str path)
{
    size_t root = mcpl_root_size(path);

    for (size_t slash; (slash = mcpu_find_last(path, "/")) != MCPU_NOT_FOUND; path.size = slash) {
        out->size = 0;
        mcpu_put(out, mcpu_slice(path, 0, slash + 1));
        mcpu_puts(out, MCPL_SETTINGS_NAME);
        if (mcpl_files_has_regular(files, mcpu_buf_cstr(out)))
            return slash + 1;
        /* What a relative path has before its last `..` is not above the file. */
        if (slash < root || mcpu_ends_nocase(mcpu_slice(path, 0, slash), "/.."))
            break;
    }
    return 0;
}
