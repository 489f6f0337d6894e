#include "settings/index.h"

#include <mcpschema/tool.h>

typedef mcpl_settings *settings_ref;

typedef struct glob_ref {
    mcps_str text;
    const void *item;
} glob_ref;

static bool next_name(mcps_str *path, mcps_str *name)
{
    while (mcpu_next_word(path, "/", name))
        if (!mcpu_is(*name, "."))
            return true;
    return false;
}

/* Such a glob matches at any depth, as if `**` stood before it. */
static bool is_lone_name(mcps_str glob)
{
    return !mcpu_has(mcpu_slice(glob, 0, glob.size - 1), "/");
}

/* True if a glob matches a relative path, or a directory on the way to it. */
static bool path_matches(mcps_str glob, mcps_str path)
{
    /* Only the latest `**` ever needs to take more. */
    bool can_retry = is_lone_name(glob);
    mcps_str retry_glob = glob;
    mcps_str retry_path = path;

    for (mcps_str wanted, name; next_name(&glob, &wanted);) {
        if (mcpu_is(wanted, "**")) {
            can_retry = true;
            retry_glob = glob;
            retry_path = path;
        } else if (!next_name(&path, &name) || !mcps_name_matches(wanted, name)) {
            if (!can_retry || !next_name(&retry_path, &name))
                return false;
            glob = retry_glob;
            path = retry_path;
        }
    }
    return true;
}

/* A key path stands for all that lies under it. */
static bool key_path_matches(mcps_str glob, mcps_str path)
{
    for (size_t i = 1; i < path.size; i++)
        if (mcpu_is_any(path.data[i], ".[") && mcps_name_matches(glob, mcpu_slice(path, 0, i)))
            return true;
    return mcps_name_matches(glob, path);
}

/* The keys of an `ignore` entry that a finding must fit, the most telling one first. */
static const struct {
    const char *key;
    bool (*matches)(mcps_str glob, mcps_str text);
} conditions[MCPL_CONDITION_COUNT] = {
    {"path", key_path_matches}, {"tool", mcps_name_matches}, {"rule", mcpu_same}};

/* Writes a path without `.` and without repeated slashes. A `**` may stand for nothing, so it takes
 * the slashes around it along. */
static void put_names(mcpu_buf *out, mcps_str path, bool is_glob)
{
    bool wants_slash = false;

    for (mcps_str name; next_name(&path, &name);) {
        bool is_any_depth = is_glob && mcpu_is(name, "**");

        mcpu_puts(out, wants_slash && !is_any_depth ? "/" : "");
        mcpu_put(out, name);
        wants_slash = !is_any_depth;
    }
}

/* `key` has the plain text that whatever matches `text` has too. */
static void add_glob(mcps_doc *doc, mcps__glob_index *index, mcps_str key, mcps_str text,
                     const void *item)
{
    glob_ref *glob = mcps__alloc(doc, sizeof *glob);

    if (glob)
        *glob = (glob_ref){text, item};
    doc->out_of_memory |= glob && !mcps__glob_index_add(index, key, glob);
}

static void add_path_globs(mcps_doc *doc, mcps__glob_index *index, const mcps_value *list,
                           const void *item)
{
    mcpu_buf key = mcpu_buf_make(&doc->allocator);

    for (size_t i = 0; i < mcpl_item_count(list); i++) {
        mcps_str text = mcps_text(mcpl_item_at(list, i));

        key.size = 0;
        mcpu_puts(&key, is_lone_name(text) ? "**" : "");
        put_names(&key, text, true);
        add_glob(doc, index, mcpu_buf_text(&key), text, item);
    }
    mcps__doc_absorb(doc, &key);
}

void mcpl_find_by_path(mcpu_buf *items, const mcps__glob_index *index, mcps_str path)
{
    mcpu_buf names = mcpu_buf_make(&items->allocator);

    put_names(&names, path, false);

    mcps__glob_search search = {index, mcpu_buf_text(&names)};
    for (const glob_ref *glob; (glob = mcps__next_candidate(&search)) != NULL;)
        if (path_matches(glob->text, path))
            MCPU_PUSH(items, const void *, glob->item);
    mcpu_buf_fail(items, mcpu_buf_finish(&names));
}

mcpl_ignore_index mcpl_ignore_index_make(const mcps_allocator *allocator)
{
    mcpl_ignore_index index = {0};

    for (size_t i = 0; i < MCPL_CONDITION_COUNT; i++)
        index.by_condition[i] = mcps__glob_index_make(allocator);
    return index;
}

void mcpl_ignore_index_dispose(mcpl_ignore_index *index)
{
    for (size_t i = 0; i < MCPL_CONDITION_COUNT; i++)
        mcps__glob_index_dispose(&index->by_condition[i]);
}

void mcpl_ignore_index_add(mcpl_ignore_index *index, mcps_doc *arena, const mcps_value *entry)
{
    for (size_t c = 0; c < MCPL_CONDITION_COUNT; c++) {
        const mcps_value *list = mcps_get(entry, conditions[c].key);

        for (size_t i = 0; i < mcpl_item_count(list); i++) {
            mcps_str text = mcps_text(mcpl_item_at(list, i));

            add_glob(arena, &index->by_condition[c], text, text, entry);
        }
        if (list)
            return;
    }
    index->catch_all = entry;
}

static bool fits_from(size_t first, const mcps_value *entry, const char *const *texts)
{
    for (size_t c = first; c < MCPL_CONDITION_COUNT; c++) {
        const mcps_value *list = mcps_get(entry, conditions[c].key);
        bool fits = !list;

        for (size_t i = 0; !fits && texts[c] && i < mcpl_item_count(list); i++)
            fits = conditions[c].matches(mcps_text(mcpl_item_at(list, i)), mcps_cstr(texts[c]));
        if (!fits)
            return false;
    }
    return true;
}

const mcps_value *mcpl_ignore_index_find(const mcpl_ignore_index *index,
                                         const mcpl_diagnostic *finding)
{
    const char *const texts[MCPL_CONDITION_COUNT] = {finding->path, finding->tool,
                                                     finding->rule->id};

    for (size_t c = 0; c < MCPL_CONDITION_COUNT; c++) {
        mcps__glob_search search = {&index->by_condition[c], mcps_cstr(texts[c])};

        for (const glob_ref *glob; texts[c] && (glob = mcps__next_candidate(&search)) != NULL;)
            if (conditions[c].matches(glob->text, search.text) &&
                fits_from(c + 1, glob->item, texts))
                return glob->item;
    }
    return index->catch_all;
}

static void index_layer(mcps_doc *doc, mcpl_layer *layer, const mcps_value *value)
{
    const mcps_value *ignore = mcps_get(value, "ignore");

    *layer = (mcpl_layer){value, mcps__glob_index_make(&doc->allocator),
                          mcps__glob_index_make(&doc->allocator),
                          mcpl_ignore_index_make(&doc->allocator)};
    add_path_globs(doc, &layer->excludes, mcps_get(value, "exclude"), layer);
    for (size_t i = 0; i < mcpl_item_count(ignore); i++) {
        const mcps_value *entry = mcpl_item_at(ignore, i);

        if (mcps_get(entry, "file"))
            add_path_globs(doc, &layer->ignores_by_file, mcps_get(entry, "file"), entry);
        else
            mcpl_ignore_index_add(&layer->ignores_everywhere, doc, entry);
    }
}

mcpl_settings *mcpl_index_settings(mcps_doc *file)
{
    const mcps_value *overrides = mcps_get(file->root, "overrides");
    const mcps_value *dialects = mcps_get(file->root, "dialects");
    size_t count = 1 + mcpl_item_count(overrides);
    mcps_doc *doc = mcps__doc_derive(file);
    mcpl_settings *settings = doc ? mcps__alloc(doc, sizeof *settings) : NULL;
    mcpl_layer *layers = settings ? mcps__alloc(doc, count * sizeof *layers) : NULL;

    if (!layers) {
        mcps_doc_release(doc);
        return NULL;
    }
    *settings = (mcpl_settings){file,
                                doc,
                                layers,
                                count,
                                mcps__glob_index_make(&doc->allocator),
                                mcps__glob_index_make(&doc->allocator),
                                mcpu_buf_make(&doc->allocator)};
    for (size_t i = 0; i < mcps_count(dialects); i++)
        add_path_globs(doc, &settings->dialects, mcps_key_at(dialects, i), &dialects->members[i]);
    index_layer(doc, &layers[0], file->root);
    for (size_t i = 1; i < count; i++) {
        index_layer(doc, &layers[i], mcpl_item_at(overrides, i - 1));
        add_path_globs(doc, &settings->overrides, mcps_get(layers[i].value, "files"), &layers[i]);
    }
    if (!doc->out_of_memory)
        return settings;
    mcpl_settings_free(settings);
    return NULL;
}

void mcpl_settings_free(mcpl_settings *settings)
{
    if (!settings)
        return;
    for (size_t i = 0; i < settings->layer_count; i++) {
        mcps__glob_index_dispose(&settings->layers[i].excludes);
        mcps__glob_index_dispose(&settings->layers[i].ignores_by_file);
        mcpl_ignore_index_dispose(&settings->layers[i].ignores_everywhere);
    }
    for (size_t i = 0; i < MCPU_LENGTH(&settings->bases, settings_ref); i++)
        mcpl_settings_free(MCPU_ITEMS(&settings->bases, settings_ref)[i]);
    mcpu_buf_dispose(&settings->bases);
    mcps__glob_index_dispose(&settings->overrides);
    mcps__glob_index_dispose(&settings->dialects);
    mcps_doc_release(settings->doc);
}

const mcpl_settings *mcpl_settings_at(const mcpl_settings *settings, size_t index)
{
    size_t count = settings ? MCPU_LENGTH(&settings->bases, settings_ref) : 0;

    return index < count    ? MCPU_ITEMS(&settings->bases, settings_ref)[index]
           : index == count ? settings
                            : NULL;
}

const mcps_value *mcpl_setting_named(const mcpl_settings *settings, const char *key)
{
    const mcps_value *value = NULL;
    const mcpl_settings *file;

    for (size_t i = 0; (file = mcpl_settings_at(settings, i)) != NULL; i++)
        if (mcps_get(file->layers->value, key))
            value = mcps_get(file->layers->value, key);
    return mcps__is_nothing(value) ? NULL : value;
}
