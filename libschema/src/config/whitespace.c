/* Values that start or end with whitespace, as a token pasted with its newline does. */
#include "base/unicode.h"
#include "config/config.h"

static void collect(mcps_doc *doc, mcps__buf *paths, const mcps__setting *setting)
{
    if (mcps__is_string(setting->value) &&
        mcps__trim(mcps_text(setting->value)).size != setting->value->size) {
        mcps__buf path = mcps__buf_make(&doc->allocator);

        mcps__put_setting_path(&path, setting, NULL, NULL, NULL);
        MCPS__PUSH(paths, mcps__ref, mcps__new_string(doc, mcps__buf_text(&path)));
        mcps__doc_absorb(doc, &path);
    }
    for (size_t i = 0; i < mcps_count(setting->value); i++) {
        mcps__setting child = mcps__setting_at(setting, i);

        collect(doc, paths, &child);
    }
}

mcps_status mcps_find_hidden_whitespace(mcps_doc **out, const mcps_value *entry,
                                        const mcps_allocator *allocator)
{
    mcps_doc *doc = mcps__doc_new(allocator);
    mcps__buf paths = mcps__buf_make(allocator);
    const mcps_value *root = NULL;

    if (doc) {
        collect(doc, &paths, &(mcps__setting){.written = entry, .value = entry});
        root =
            mcps__new_array(doc, MCPS__ITEMS(&paths, mcps__ref), MCPS__LENGTH(&paths, mcps__ref));
        mcps__doc_absorb(doc, &paths);
    }
    return mcps__doc_finish(out, doc, root, MCPS_OK);
}
