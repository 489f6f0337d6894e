#include "settings/find.h"

/* Returns the size of the nearest settings' directory in `path`, or 0 if there are none. */
static size_t find_nearest(mcpu_buf *out, const mcpl_files *files, mcps_str path)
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

bool mcpl_find_settings(mcpu_buf *out, mcpu_buf *within, const mcpl_files *files, const char *path)
{
    mcpu_buf absolute = mcpu_buf_make(NULL);

    /* A linked config takes the settings of where the link stands. */
    mcpl_files_put_absolute(files, &absolute, mcps_cstr(path));

    size_t directory = find_nearest(out, files, mcpu_buf_text(&absolute));
    mcpu_put(within, mcpu_from(mcpu_buf_text(&absolute), directory));
    mcpu_buf_fail(within, mcpu_buf_finish(&absolute));
    mcpu_buf_fail(within, out->status);
    return directory > 0;
}

typedef mcpl_settings *settings_ref;

mcpl_settings_cache mcpl_settings_cache_make(void)
{
    return (mcpl_settings_cache){mcps__trie_make(NULL), mcpu_buf_make(NULL)};
}

void mcpl_settings_cache_dispose(mcpl_settings_cache *cache)
{
    for (size_t i = 0; i < MCPU_LENGTH(&cache->loaded, settings_ref); i++)
        mcpl_settings_free(MCPU_ITEMS(&cache->loaded, settings_ref)[i]);
    mcpu_buf_dispose(&cache->loaded);
    mcps__trie_dispose(&cache->places);
}

mcps_status mcpl_cached_settings(const mcpl_settings **out, mcpl_settings_cache *cache,
                                 const char *path,
                                 mcpl_settings *(*load)(void *user, const char *path), void *user)
{
    size_t place = mcps__trie_get(&cache->places, mcps_cstr(path));

    *out = NULL;
    if (place == MCPU_NOT_FOUND) {
        place = MCPU_LENGTH(&cache->loaded, settings_ref);
        if (!mcpu_buf_reserve(&cache->loaded, sizeof(settings_ref)) ||
            !mcps__trie_set(&cache->places, mcps_cstr(path), place))
            return MCPS_ERR_NOMEM;

        mcpl_settings *settings = load(user, path);
        MCPU_PUSH(&cache->loaded, settings_ref, settings);
    }
    *out = MCPU_ITEMS(&cache->loaded, settings_ref)[place];
    return MCPS_OK;
}
