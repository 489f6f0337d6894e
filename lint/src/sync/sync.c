/* Reads the target, refuses one that is not understood, and runs the steps. */
#include "sync/sync.h"

#include "base/error.h"
#include "sync/patch.h"
#include "sync/syncer.h"

static bool has_section_of_kind(const mcps_config *config)
{
    return mcps__is_kind(config->section.written,
                         config->dialect->lists_servers ? MCPS_ARRAY : MCPS_OBJECT);
}

bool mcpl_can_sync_from(const mcps_config *source)
{
    return source->count || has_section_of_kind(source) ||
           mcps__is_kind(source->section.written, MCPS_NULL);
}

static mcps_status refuse(const mcps_doc *doc, const mcps_value *at, mcps_error *error,
                          const char *message, const char *hint)
{
    mcps__fail(error, MCPS_ERR_VALUE, 0, hint, "%s", message);
    if (error && at)
        error->position = mcps_doc_position(doc, at);
    return MCPS_ERR_VALUE;
}

/* What is not understood is not overwritten. */
static mcps_status check_shape(const mcps_config *config, mcps_error *error)
{
    const mcps_value *root = config->root.written;
    const mcps_value *section = config->section.written;

    if (!mcps__is_object(root) && !mcps__is_nothing(root))
        return refuse(config->doc, root, error, "the file is not a mapping",
                      "mend it, or delete it to have it created");
    if (!has_section_of_kind(config) && mcps__is_truthy(section))
        return refuse(config->doc, section, error, "this does not hold servers in the client's way",
                      "run mcp-lint on the file, and mend it");
    if (config->count && !config->servers->entry.parent)
        return refuse(config->doc, root, error, "the file is one server, with no name",
                      "put it under `mcpServers`");
    return MCPS_OK;
}

static mcps_status write_root(mcpl_syncer *s, const mcps_value *root, mcps_error *error)
{
    mcps_doc *doc = s->config->doc;
    const mcps_value *lost;
    const mcps_value *kept;

    s->out->differs = !mcps_equal(root, doc->root);

    mcps_status status = mcpl_patch(&s->out->bytes, doc, s->target.to, root);
    if (status != MCPS_ERR_VALUE)
        return status;
    if (mcps_doc_duplicate(doc, 0, &lost, &kept))
        return refuse(doc, kept, error, "this key is given twice, so the file cannot be edited",
                      "merge the two");
    return refuse(doc, NULL, error, "the servers cannot be edited without changing other settings",
                  "make this change by hand; `mcp-lint convert` prints the servers");
}

static mcps_status merge(mcpl_syncer *s, mcpl_linter *linter, mcps_error *error)
{
    const mcps__dialect *to = s->config->dialect;
    mcpl_synced *out = s->out;

    if (!mcpl_converter_start(&s->source, &out->in_source, linter, s->request->source, to) ||
        !mcpl_converter_start(&s->target, &out->in_target, linter, s->config, to))
        return MCPS_ERR_NOMEM;
    s->doc = s->source.doc;
    s->source.keeps_drafts = s->target.keeps_drafts = true;
    s->source.marks_secrets = !s->request->copies_secrets;
    s->places = s->sourced = s->switched_on = mcps__trie_make(&s->doc->allocator);
    s->added = s->listed_off = s->inputs = mcpl_named_make(&s->source);
    s->entries = (mcps__ref *)mcps__alloc(s->doc, (s->config->count + 1) * sizeof(mcps__ref));

    const mcps_value *root = mcpl_convert_servers(&s->source);
    mcpl_convert_servers(&s->target);
    out->in_target.diagnostics.size = 0;
    if (!s->doc->out_of_memory &&
        MCPU_LENGTH(&s->target.drafts, mcpl_drafted) == s->config->count) {
        mcpl_match_servers(s);
        if (s->request->prunes)
            mcpl_prune(s);
        root = mcpl_new_root(s, root);
    }
    mcpl_named_dispose(&s->source, &s->added);
    mcpl_named_dispose(&s->source, &s->listed_off);
    mcpl_named_dispose(&s->source, &s->inputs);
    mcps__doc_absorb(s->doc, &s->places.nodes);
    mcps__doc_absorb(s->doc, &s->sourced.nodes);
    mcps__doc_absorb(s->doc, &s->switched_on.nodes);
    s->doc->out_of_memory |= out->changes.status != MCPS_OK;

    mcps_status status = mcpl_converter_finish(&s->source);
    mcps_status other = mcpl_converter_finish(&s->target);
    status = status == MCPS_OK ? other : status;
    if (status == MCPS_ERR_LIMIT)
        return mcps__fail(error, status, 0, "sync fewer servers",
                          "with aliases expanded, the servers pass the limit of 16 MiB");
    return status == MCPS_OK ? write_root(s, root, error) : status;
}

mcps_status mcpl_sync(mcpl_synced *out, mcpl_linter *linter, const mcpl_sync_request *request,
                      mcps_error *error)
{
    mcps_str bytes = request->bytes.data ? request->bytes : mcps_cstr("");
    const mcps__dialect *dialect = mcps__form_for(request->dialect, bytes);
    mcpl_syncer s = {request, out};
    mcps_doc *doc;

    *out = (mcpl_synced){.bytes = mcpu_buf_make(&linter->allocator),
                         .changes = mcpu_buf_make(&linter->allocator)};

    mcps_status status = mcpl_read_for_patch(&doc, bytes, dialect, &linter->allocator, error);
    if (status == MCPS_OK)
        status = mcps__config_new(&s.config, doc, dialect, NULL, error);
    if (status == MCPS_OK)
        status = check_shape(s.config, error);
    if (status == MCPS_OK)
        status = merge(&s, linter, error);
    mcps_config_free(s.config);
    mcps_doc_release(doc);
    return status;
}

void mcpl_synced_dispose(mcpl_synced *synced)
{
    mcpl_report_dispose(&synced->in_source);
    mcpl_report_dispose(&synced->in_target);
    mcpu_buf_dispose(&synced->bytes);
    mcpu_buf_dispose(&synced->changes);
}
