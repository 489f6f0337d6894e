#include "rules/policy/lists.h"

#include "engine/linter.h"

#include <mcpschema/tool.h>

const char *const mcpl_kind_keys[MCPL_KIND_COUNT] = {"hosts", "packages", "images", "commands"};

typedef struct entry {
    const mcps_value *written;
    mcpl_name glob;
    mcps_str folded;
    bool is_numeric; /* `10.0.0.*` is for addresses, and not for `10.0.0.example.com` */
} entry;

static bool is_numeric(mcps_str host)
{
    return mcpu_span(host, "0123456789.*?") == host.size && mcpu_is_digit(mcpu_byte(host, 0));
}

mcpl_list mcpl_list_make(mcps_doc *arena, const mcpu_buf *policies, const char *side,
                         mcpl_kind kind)
{
    mcpl_list list = {false, strcmp(side, "deny") == 0, mcps__glob_index_make(&arena->allocator)};

    for (size_t p = 0; p < MCPU_LENGTH(policies, mcps__ref); p++) {
        const mcps_value *items =
            mcps_get(mcps_get(MCPU_ITEMS(policies, mcps__ref)[p], side), mcpl_kind_keys[kind]);

        list.is_given |= items != NULL;
        for (size_t i = 0; i < mcpl_item_count(items); i++) {
            entry *added = mcps__alloc(arena, sizeof *added);

            if (!added)
                return list;
            added->written = mcpl_item_at(items, i);
            added->glob = mcpl_name_of_kind(arena, kind, mcps_text(added->written));
            added->folded = mcpl_folded(arena, added->glob.name);
            added->is_numeric = kind == MCPL_HOSTS && is_numeric(added->glob.name);
            arena->out_of_memory |= !mcps__glob_index_add(&list.index, added->folded, added);
        }
    }
    return list;
}

static bool fits(mcps_str glob, mcps_str text)
{
    return glob.size ? mcps_name_matches(glob, text.size ? text : mcps_cstr("")) : !text.size;
}

/* A version that is not known may be the denied one, and need not be the allowed one. */
static bool fits_version(const mcpl_list *list, mcps_str glob, mcps_str version)
{
    return !glob.size || fits(glob, version) || (list->denies && !version.size);
}

/* To PyPI, 1.0 and 1.0.0 are one version. */
static mcps_str without_final_zeros(mcps_str version)
{
    while (mcpu_ends_nocase(version, ".0"))
        version.size -= strlen(".0");
    return version;
}

static bool covers(const mcpl_list *list, const entry *e, const mcpl_name *name, mcps_str folded)
{
    const mcpl_name *glob = &e->glob;

    if (mcps__string_is(e->written, "*"))
        return true;
    if ((glob->registry.size && !mcpu_same(glob->registry, name->registry)) ||
        (e->is_numeric && !is_numeric(name->name)))
        return false;
    if (glob->path.size)
        return mcpu_same(glob->path, name->path) ||
               (fits(glob->path, name->path) && (list->denies || !mcpu_has(name->path, "/../")));

    bool is_pypi = mcpu_is(name->registry, "pypi");
    return (is_pypi ? fits(e->folded, folded) : fits(glob->name, name->name)) &&
           fits(glob->place, name->place) &&
           (fits_version(list, glob->version, name->version) ||
            (is_pypi &&
             mcpu_same(without_final_zeros(glob->version), without_final_zeros(name->version)))) &&
           fits_version(list, glob->digest, name->digest);
}

const mcps_value *mcpl_list_find(const mcpl_list *list, mcps_doc *arena, const mcpl_name *name)
{
    mcps__glob_search search = {&list->index, mcpl_folded(arena, name->name)};

    for (const entry *e; (e = mcps__next_candidate(&search)) != NULL;)
        if (covers(list, e, name, search.text))
            return e->written;
    return NULL;
}

bool mcpl_matches_any(const char *globs, mcps_str text)
{
    mcps_str rest = mcps_cstr(globs);

    for (mcps_str glob; mcpu_next_word(&rest, " ", &glob);)
        if (mcps_name_matches(glob, text))
            return true;
    return false;
}
