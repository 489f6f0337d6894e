/* What checked settings say of one file, and of each of its findings. */
#include "settings/checks.h"
#include "settings/index.h"

typedef const mcpl_layer *layer_ref;

static unsigned place_of(mcps_str word, const char *choices)
{
    mcps_str rest = mcps_cstr(choices);
    unsigned place = 0;

    for (mcps_str choice; mcpu_next_word(&rest, " ", &choice) && !mcpu_same(choice, word);)
        place++;
    return place;
}

static mcps_status add_layer(mcpl_file_settings *applied, const mcpl_layer *layer, mcps_str path)
{
    const mcps_value *platforms = mcps_get(layer->value, "platforms");
    mcpu_buf found = mcpu_buf_make(&applied->layers.allocator);

    if (mcps_get(layer->value, "targets"))
        applied->targets = mcps_get(layer->value, "targets");
    if (mcps_get(layer->value, "policy"))
        MCPU_PUSH(&applied->policies, mcps__ref, mcps_get(layer->value, "policy"));
    if (platforms)
        applied->platforms = 0;
    for (size_t i = 0; i < mcpl_item_count(platforms); i++)
        applied->platforms |= 1U << place_of(mcps_text(mcpl_item_at(platforms, i)), MCPL_PLATFORMS);
    mcpl_find_by_path(&found, &layer->excludes, path);
    applied->is_excluded |= found.size > 0;
    found.size = 0;
    mcpl_find_by_path(&found, &layer->ignores_by_file, path);
    for (size_t i = 0; i < MCPU_LENGTH(&found, mcps__ref); i++)
        mcpl_ignore_index_add(&applied->ignores_here, applied->arena,
                              MCPU_ITEMS(&found, mcps__ref)[i]);
    mcpu_put(&applied->entries_here, mcpu_buf_text(&found));
    mcpu_buf_fail(&found, applied->entries_here.status);
    mcpu_buf_fail_if(&found, applied->arena->out_of_memory || applied->policies.status);
    return mcpu_buf_finish(&found);
}

static int in_file_order(const void *a, const void *b)
{
    layer_ref first = *(const layer_ref *)a;
    layer_ref second = *(const layer_ref *)b;

    return (first > second) - (first < second);
}

/* The root of one file, and those of its overrides that apply. */
static void find_layers(mcpu_buf *layers, const mcpl_settings *file, mcps_str path)
{
    mcpu_buf own = mcpu_buf_make(&layers->allocator);

    MCPU_PUSH(&own, layer_ref, file->layers);
    mcpl_find_by_path(&own, &file->overrides, path);
    mcpu_buf_sort(&own, sizeof(layer_ref), in_file_order);
    mcpu_put(layers, mcpu_buf_text(&own));
    mcpu_buf_fail(layers, mcpu_buf_finish(&own));
}

const mcps__dialect *mcpl_settings_dialect(const mcpl_settings *settings, mcps_str path,
                                           mcpu_buf *scratch)
{
    typedef const mcps__member *member_ref;
    const mcps_value *name = NULL;
    const mcpl_settings *file;

    for (size_t i = 0; (file = mcpl_settings_at(settings, i)) != NULL; i++) {
        member_ref last = NULL;

        mcpu_truncate(scratch, 0);
        if (mcps_count(mcps_get(file->layers->value, "dialects")))
            mcpl_find_by_path(scratch, &file->dialects, path);
        for (size_t j = 0; j < MCPU_LENGTH(scratch, member_ref); j++)
            if (!last || MCPU_ITEMS(scratch, member_ref)[j] > last)
                last = MCPU_ITEMS(scratch, member_ref)[j];
        name = last ? last->value : name;
    }
    return name ? mcpl_dialect_named(mcps_text(name)) : NULL;
}

mcps_status mcpl_file_settings_init(mcpl_file_settings *out, const mcpl_settings *settings,
                                    mcps_str path, const mcps_allocator *allocator)
{
    mcpu_buf scratch = mcpu_buf_make(allocator);
    const mcpl_settings *file;

    *out = (mcpl_file_settings){.layers = mcpu_buf_make(allocator),
                                .ignores_here = mcpl_ignore_index_make(allocator),
                                .entries_here = mcpu_buf_make(allocator),
                                .policies = mcpu_buf_make(allocator)};
    if (!settings)
        return MCPS_OK;
    out->arena = mcps__doc_new(allocator);
    if (!out->arena)
        return MCPS_ERR_NOMEM;
    out->dialect = mcpl_settings_dialect(settings, path, &scratch);
    mcpu_buf_fail(&out->layers, mcpu_buf_finish(&scratch));
    for (size_t i = 0; (file = mcpl_settings_at(settings, i)) != NULL; i++)
        find_layers(&out->layers, file, path);

    mcps_status status = out->layers.status;
    for (size_t i = 0; status == MCPS_OK && i < MCPU_LENGTH(&out->layers, layer_ref); i++)
        status = add_layer(out, MCPU_ITEMS(&out->layers, layer_ref)[i], path);
    return status;
}

void mcpl_file_settings_dispose(mcpl_file_settings *applied)
{
    mcps_doc_release(applied->arena);
    mcpu_buf_dispose(&applied->layers);
    mcpu_buf_dispose(&applied->policies);
    mcpu_buf_dispose(&applied->entries_here);
    mcpl_ignore_index_dispose(&applied->ignores_here);
}

bool mcpl_set_severity(const mcpl_file_settings *applied, mcpl_diagnostic *finding)
{
    const mcps_value *level = NULL;

    for (size_t i = MCPU_LENGTH(&applied->layers, layer_ref); i > 0 && !level; i--) {
        const mcps_value *layer = MCPU_ITEMS(&applied->layers, layer_ref)[i - 1]->value;
        const char *key = mcps_get(layer, "rules") ? "rules" : "severities";

        level = mcps_get(mcps_get(layer, key), finding->rule->id);
    }
    if (mcps__string_is(level, "off"))
        return false;
    if (level)
        finding->severity = (mcpl_severity)place_of(mcps_text(level), MCPL_LEVELS);
    return true;
}

const mcps_value *mcpl_ignored_by(const mcpl_file_settings *applied, const mcpl_diagnostic *finding)
{
    const mcps_value *entry = mcpl_ignore_index_find(&applied->ignores_here, finding);

    for (size_t i = MCPU_LENGTH(&applied->layers, layer_ref); i > 0 && !entry; i--)
        entry = mcpl_ignore_index_find(
            &MCPU_ITEMS(&applied->layers, layer_ref)[i - 1]->ignores_everywhere, finding);
    return entry;
}
