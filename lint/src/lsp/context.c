#include "lsp/context.h"

#include "engine/file_type.h"

static mcpl_meaning entry_at(const mcpl_context *context, size_t index)
{
    return (mcpl_meaning){MCPL_IN_SETTING, .keys = context->dialect->keys, .is_in_entry = true,
                          .entry = index};
}

static mcpl_meaning on_the_way(const mcpl_context *context, mcps_str way)
{
    return way.size ? (mcpl_meaning){MCPL_IN_PARENT, way}
                    : (mcpl_meaning){MCPL_IN_HOLDER, .keys = context->dialect->root_keys};
}

static mcpl_meaning under_setting(mcpl_meaning outer, const mcpl_node *node)
{
    const mcps__key *key = node->is_item ? outer.key : mcps__key_named(outer.keys, node->name);

    if (!key || (node->is_item && outer.is_item))
        return (mcpl_meaning){0};

    bool is_list = key->type == MCPS__TYPE_LIST || key->type == MCPS__TYPE_STRING_LIST;
    if (node->is_item && !is_list)
        return (mcpl_meaning){0};
    outer.level = MCPL_IN_SETTING;
    outer.section = node->is_item ? outer.section : outer.key;
    outer.key = key;
    outer.keys = is_list == node->is_item ? key->children : NULL;
    outer.is_item = node->is_item;
    return outer;
}

static bool has_key(const mcpl_context *context, size_t parent, const char *name)
{
    return mcpl_outline_child(&context->outline, parent, name) != NULL;
}

static mcpl_meaning under_holder(const mcpl_context *context, mcpl_meaning outer,
                                 const mcpl_node *node, size_t index)
{
    const mcps__dialect *dialect = context->dialect;

    if (mcpu_is(node->name, dialect->root_key))
        return (mcpl_meaning){MCPL_IN_SERVERS};
    if (node->parent == 0 && dialect->projects_key && mcpu_is(node->name, dialect->projects_key))
        return (mcpl_meaning){MCPL_IN_PROJECTS};
    if (dialect->takes_flat_servers && !has_key(context, 0, dialect->root_key) &&
        !has_key(context, 0, "name"))
        return entry_at(context, index);
    return under_setting(outer, node);
}

static mcpl_meaning under(const mcpl_context *context, mcpl_meaning outer, const mcpl_node *node,
                          size_t index)
{
    const mcps__dialect *dialect = context->dialect;
    mcps_str next;

    switch (outer.level) {
    case MCPL_IN_PARENT:
        mcpu_next_word(&outer.way, ".", &next);
        return mcpu_same(next, node->name) ? on_the_way(context, outer.way) : (mcpl_meaning){0};
    case MCPL_IN_HOLDER:
        return under_holder(context, outer, node, index);
    case MCPL_IN_PROJECTS:
        return on_the_way(context, mcps_cstr(""));
    case MCPL_IN_SERVERS:
        if (dialect->inner_key && mcpu_is(node->name, dialect->inner_key) &&
            !has_key(context, index, "type"))
            return outer;
        return node->is_item == dialect->lists_servers ? entry_at(context, index)
                                                       : (mcpl_meaning){0};
    default:
        return under_setting(outer, node);
    }
}

static mcpl_meaning meaning_of(const mcpl_context *context, size_t index)
{
    const mcps__dialect *dialect = context->dialect;
    const mcpl_node *node = mcpl_node_at(&context->outline, index);

    if (index)
        return under(context, meaning_of(context, node->parent), node, index);
    if (dialect->takes_bare_server &&
        (has_key(context, 0, "command") || has_key(context, 0, "url")))
        return entry_at(context, 0);
    return on_the_way(context, mcps_cstr(dialect->section_parent));
}

mcpl_meaning mcpl_meaning_of_key(const mcpl_context *context)
{
    const mcpl_place *place = &context->outline.place;

    return under(context, context->meaning, &(mcpl_node){place->node, place->name}, place->node);
}

/* False without memory. `nodes` is to be disposed of either way. */
static bool make_outline(mcpl_outline *out, const mcpl_check_job *job, const mcps__dialect *dialect,
                         size_t offset)
{
    /* A client that reads YAML reads JSON too. */
    bool is_json = mcps__is_yaml(dialect) && mcps__is_json_name(job->document->path.data);

    *out = (mcpl_outline){mcpu_buf_text(&job->document->text),
                          is_json ? MCPS__SYNTAX_JSON : dialect->syntax, offset};
    mcpl_outline_scan(out, &job->server->workspace.allocator);
    mcpl_lsp_absorb(job->server, out->nodes.status);
    return out->nodes.status == MCPS_OK;
}

static bool may_lead_to_servers(const mcps__dialect *dialect, mcps_str top_key)
{
    return mcpu_is(top_key, dialect->root_key) || mcpu_is(top_key, "mcp") ||
           mcpu_same(top_key, mcpu_before(mcps_cstr(dialect->section_parent), '.')) ||
           (dialect->projects_key && mcpu_is(top_key, dialect->projects_key)) ||
           mcpl_mentions_root_key(top_key);
}

bool mcpl_has_only_foreign_keys(const mcpl_check_job *job, const mcps__dialect *dialect)
{
    mcpl_outline outline;
    bool has_keys = false;
    bool has_ours = dialect->takes_bare_server || dialect->takes_flat_servers;

    if (make_outline(&outline, job, dialect, SIZE_MAX)) {
        for (size_t i = 1; i < MCPU_LENGTH(&outline.nodes, mcpl_node); i++) {
            const mcpl_node *node = mcpl_node_at(&outline, i);

            has_keys |= node->parent == 0;
            has_ours |=
                node->parent == 0 && node->name.size && may_lead_to_servers(dialect, node->name);
        }
    }
    mcpu_buf_dispose(&outline.nodes);
    return has_keys && !has_ours;
}

bool mcpl_find_context(mcpl_context *out, const mcpl_request *request)
{
    mcpl_check_job job = {request->server, request->document};

    mcpl_lsp_check(&job);
    mcpl_check_job_dispose(&job);
    *out = (mcpl_context){job.dialect};
    if (!job.dialect || request->start.text.size > MCPS_MAX_CONFIG_BYTES)
        return false;
    if (!make_outline(&out->outline, &job, job.dialect, request->start.offset) ||
        out->outline.place.role == MCPL_AT_NOTHING)
        return false;
    out->meaning = meaning_of(out, out->outline.place.node);
    return true;
}
