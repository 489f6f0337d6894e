/* Stands in for the official metaschemas, by running the keyword checks over the instance. */
#include "validate/evaluation.h"

/* A schema that extends the metaschema applies to subschemas too. */
static const mcps__compiled *schema_for_children(const mcps__frame *f)
{
    mcps_draft draft = f->node->resource->dialect.draft;

    if (draft == MCPS_DRAFT_07)
        return f->node;
    return mcps__dynamic_target(f, mcps_cstr(draft == MCPS_DRAFT_2020_12 ? "meta" : ""), f->node);
}

static bool check_children(const mcps__frame *f, const mcps_value *holder, unsigned holding,
                           const mcps__path *path)
{
    const mcps__compiled *node = schema_for_children(f);
    bool valid = true;

    if (holding == MCPS__HOLDS_ONE)
        return mcps__apply_to(f, node, holder, path);
    for (size_t i = 0; i < holder->size && mcps__goes_on(f, valid); i++) {
        const mcps_value *key = mcps_key_at(holder, i);
        mcps__path place = {path, key ? mcps_text(key) : (mcps_str){NULL, i}};

        /* `dependencies` may hold lists of names among its schemas. */
        if (!mcps__is_array(mcps_at(holder, i)))
            valid &= mcps__apply_to(f, node, mcps_at(holder, i), &place);
    }
    return valid;
}

static bool check_member(const mcps__frame *f, size_t index)
{
    const mcps__schema_dialect *dialect = &f->node->resource->dialect;
    mcps__member member = f->instance->members[index];
    mcps__keyword keyword = mcps__keyword_of(member.key);
    unsigned holding = mcps__holding(keyword, member.value);
    bool looks_inside = !holding || keyword == MCPS__KW_DEPENDENCIES;
    mcps__path path = {f->path, mcps_text(member.key)};

    if (!(dialect->keywords & mcps__keyword_bit(keyword)))
        return mcps__spend(f->run, 1);
    mcps__spend(f->run, looks_inside ? mcps__weight(member.value) : mcps_count(member.value));
    mcps__mark(f, index, index + 1);

    mcps__keyword_fault fault =
        mcps__check_in_dialect(keyword, member.value, dialect, &f->run->scratch.allocator);
    if (fault.problem) {
        mcps__frame at_member = *f;

        at_member.path = &path;
        return mcps__violate(&at_member, MCPS__KW_OTHER, "`%s` %s", mcps__keyword_name(keyword),
                             fault.problem);
    }
    return !holding || check_children(f, member.value, holding, &path);
}

bool mcps__check_as_schema(const mcps__frame *f)
{
    bool valid = true;

    if (!mcps__is_object(f->instance))
        return mcps__is_kind(f->instance, MCPS_BOOLEAN) ||
               mcps__violate(f, MCPS__KW_OTHER, "must be a schema: an object or a boolean");
    for (size_t i = 0; i < f->instance->size && mcps__goes_on(f, valid); i++)
        valid &= check_member(f, i);
    return valid;
}
