/* What checked settings say of one file, and of each of its findings. */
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
    mcpu_buf_fail_if(&found, applied->arena->out_of_memory || applied->policies.status);
    return mcpu_buf_finish(&found);
}

static int in_file_order(const void *a, const void *b)
{
    layer_ref first = *(const layer_ref *)a;
    layer_ref second = *(const layer_ref *)b;

    return (first > second) - (first < second);
}

mcps_status mcpl_file_settings_init(mcpl_file_settings *out, const mcpl_settings *settings,
                                    mcps_str path, const mcps_allocator *allocator)
{
    *out = (mcpl_file_settings){.layers = mcpu_buf_make(allocator),
                                .policies = mcpu_buf_make(allocator),
                                .ignores_here = mcpl_ignore_index_make(allocator)};
    if (!settings)
        return MCPS_OK;
    out->arena = mcps__doc_new(allocator);
    if (!out->arena)
        return MCPS_ERR_NOMEM;
    MCPU_PUSH(&out->layers, layer_ref, settings->layers);
    mcpl_find_by_path(&out->layers, &settings->overrides, path);
    mcpu_buf_sort(&out->layers, sizeof(layer_ref), in_file_order);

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
    mcpl_ignore_index_dispose(&applied->ignores_here);
}

bool mcpl_file_settings_keep(const mcpl_file_settings *applied, mcpl_diagnostic *finding)
{
    const mcps_value *level = NULL;
    bool is_ignored = mcpl_ignore_index_has(&applied->ignores_here, finding);

    for (size_t i = MCPU_LENGTH(&applied->layers, layer_ref); i > 0; i--) {
        const mcpl_layer *layer = MCPU_ITEMS(&applied->layers, layer_ref)[i - 1];
        const char *key = mcps_get(layer->value, "rules") ? "rules" : "severities";

        if (!level)
            level = mcps_get(mcps_get(layer->value, key), finding->rule->id);
        is_ignored = is_ignored || mcpl_ignore_index_has(&layer->ignores_everywhere, finding);
    }
    if (mcps__string_is(level, "off"))
        return false;
    if (level)
        finding->severity = (mcpl_severity)place_of(mcps_text(level), MCPL_LEVELS);
    return !is_ignored;
}
