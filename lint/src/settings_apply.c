/* What checked settings say of one file, and of each of its findings. */
#include "settings.h"

#include <mcpschema/tool.h>

static bool next_name(mcps_str *path, mcps_str *name)
{
    while (mcps__next_word(path, "/", name))
        if (!mcps__is(*name, "."))
            return true;
    return false;
}

/* True if a glob matches a relative path, or a directory on the way to it. */
static bool path_matches(mcps_str glob, mcps_str path)
{
    /* A lone name matches at any depth, as if `**` stood before it. Only the latest `**` ever needs
     * to take more. */
    bool can_retry = !mcps__has(mcps__slice(glob, 0, glob.size - 1), "/");
    mcps_str retry_glob = glob;
    mcps_str retry_path = path;

    for (mcps_str wanted, name; next_name(&glob, &wanted);) {
        if (mcps__is(wanted, "**")) {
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
        if (mcps__is_any(path.data[i], ".[") && mcps_name_matches(glob, mcps__slice(path, 0, i)))
            return true;
    return mcps_name_matches(glob, path);
}

static bool any_matches(const mcps_value *list, bool (*matches)(mcps_str, mcps_str), mcps_str text)
{
    for (size_t i = 0; i < mcpl_item_count(list); i++)
        if (matches(mcps_text(mcpl_item_at(list, i)), text))
            return true;
    return false;
}

static unsigned place_of(mcps_str word, const char *choices)
{
    mcps_str rest = mcps_cstr(choices);
    unsigned place = 0;

    for (mcps_str choice; mcps__next_word(&rest, " ", &choice) && !mcps__same(choice, word);)
        place++;
    return place;
}

static void add_layer(mcpl_policy *policy, const mcps_value *layer, mcps_str path)
{
    const mcps_value *platforms = mcps_get(layer, "platforms");
    const mcps_value *ignore = mcps_get(layer, "ignore");
    const mcps_value *severities =
        mcps_get(layer, mcps_get(layer, "rules") ? "rules" : "severities");

    policy->is_excluded |= any_matches(mcps_get(layer, "exclude"), path_matches, path);
    if (severities)
        MCPS__PUSH(&policy->severities, mcps__ref, severities);
    if (mcps_get(layer, "targets"))
        policy->targets = mcps_get(layer, "targets");
    if (platforms)
        policy->platforms = 0;
    for (size_t i = 0; i < mcpl_item_count(platforms); i++)
        policy->platforms |= 1U << place_of(mcps_text(mcpl_item_at(platforms, i)), MCPL_PLATFORMS);
    for (size_t i = 0; i < mcpl_item_count(ignore); i++) {
        const mcps_value *files = mcps_get(mcpl_item_at(ignore, i), "file");

        if (!files || any_matches(files, path_matches, path))
            MCPS__PUSH(&policy->ignores, mcps__ref, mcpl_item_at(ignore, i));
    }
}

mcps_status mcpl_policy_init(mcpl_policy *out, const mcps_doc *settings, mcps_str path,
                             const mcps_allocator *allocator)
{
    const mcps_value *overrides = mcps_get(mcps_doc_root(settings), "overrides");

    *out = (mcpl_policy){.severities = mcps__buf_make(allocator),
                         .ignores = mcps__buf_make(allocator)};
    add_layer(out, mcps_doc_root(settings), path);
    for (size_t i = 0; i < mcpl_item_count(overrides); i++)
        if (any_matches(mcps_get(mcpl_item_at(overrides, i), "files"), path_matches, path))
            add_layer(out, mcpl_item_at(overrides, i), path);
    return out->severities.status != MCPS_OK ? out->severities.status : out->ignores.status;
}

void mcpl_policy_dispose(mcpl_policy *policy)
{
    mcps__buf_dispose(&policy->severities);
    mcps__buf_dispose(&policy->ignores);
}

static bool fits(const mcps_value *condition, bool (*matches)(mcps_str, mcps_str), const char *text)
{
    return !condition || (text && any_matches(condition, matches, mcps_cstr(text)));
}

static bool is_ignored(const mcpl_policy *policy, const mcpl_diagnostic *finding)
{
    for (size_t i = 0; i < MCPS__LENGTH(&policy->ignores, mcps__ref); i++) {
        const mcps_value *entry = MCPS__ITEMS(&policy->ignores, mcps__ref)[i];

        if (fits(mcps_get(entry, "rule"), mcps__same, finding->rule->id) &&
            fits(mcps_get(entry, "path"), key_path_matches, finding->path) &&
            fits(mcps_get(entry, "tool"), mcps_name_matches, finding->tool))
            return true;
    }
    return false;
}

bool mcpl_policy_keeps(const mcpl_policy *policy, mcpl_diagnostic *finding)
{
    const mcps_value *level = NULL;

    for (size_t i = MCPS__LENGTH(&policy->severities, mcps__ref); i > 0 && !level; i--)
        level = mcps_get(MCPS__ITEMS(&policy->severities, mcps__ref)[i - 1], finding->rule->id);
    if (mcps__string_is(level, "off"))
        return false;
    if (level)
        finding->severity = (mcpl_severity)place_of(mcps_text(level), MCPL_LEVELS);
    return !is_ignored(policy, finding);
}
