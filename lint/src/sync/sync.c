/* Matches the two files' servers by name, and builds the root that the target should have. */
#include "sync/sync.h"

#include "base/error.h"
#include "read/text.h"
#include "sync/merger.h"
#include "sync/patch.h"

typedef struct syncer {
    const mcpl_sync_request *request;
    mcpl_synced *out;
    mcps_config *config; /* the target */
    mcps_doc *doc;
    mcpl_converter source;
    mcpl_converter target;
    mcps__trie places;   /* from a name to the first of the target's drafts that has it */
    mcps__trie sourced;  /* the names that are not pruned */
    mcps__trie switches; /* from a name to whether the list of those that are off should have it */
    mcps__ref *entries;  /* for each of the target's servers; NULL removes it */
    mcpl_named added;
    mcpl_named listed_off;
    mcpl_named inputs;
} syncer;

static const mcpl_drafted *draft_at(const mcpl_converter *cv, size_t index)
{
    return index < MCPU_LENGTH(&cv->drafts, mcpl_drafted)
               ? &MCPU_ITEMS(&cv->drafts, mcpl_drafted)[index]
               : NULL;
}

static void note_change(syncer *s, const char *verb, mcps_str name, const char *detail)
{
    mcpl_run *run = &s->source.run;

    MCPU_PUSH(&s->out->changes, const char *,
              mcpl_format(run, "%s `%s`%s", verb, mcpl_show(run, name), detail));
}

static void note_update(syncer *s, const mcps_server *server, const mcps_value *entry)
{
    mcpu_buf keys = mcpu_buf_make(&s->doc->allocator);

    for (const mcps__key *key = s->target.to->keys; key->name; key++) {
        const mcps_value *old = mcps_get(server->entry.written, key->name);
        const mcps_value *now = mcps_get(entry, key->name);

        if (old != now && !mcps_equal(old, now))
            mcpu_putf(&keys, "%s%s", keys.size ? ", " : ": ", key->name);
    }
    if (keys.size)
        note_change(s, "update", server->name, mcpu_buf_cstr(&keys));
    mcps__doc_absorb(s->doc, &keys);
}

/* Not one of a project in a user's file, which only looks like the same server. */
static bool is_in_reach(const syncer *s, const mcps_server *server)
{
    const mcpl_setting *section = server->entry.parent;

    return section == &s->config->section || (section && section->parent == &s->config->section);
}

/* Such as Goose's own extensions, which no other client could list. */
static bool is_clients_own(const mcps_server *server)
{
    return server->transport == MCPS_TRANSPORT_OTHER && !server->fields[MCPS_FIELD_URL];
}

static void merge_server(syncer *s, const mcpl_drafted *wanted, size_t place)
{
    static const mcpl_drafted absent;
    const mcpl_drafted *found = draft_at(&s->target, place);
    mcpl_merger m = {&s->source, &s->target, s->doc, wanted, found ? found : &absent};
    size_t reported = s->out->removals.diagnostics.size;

    if (!mcpl_merge_fields(&m)) {
        s->out->removals.diagnostics.size = reported;
        return;
    }

    const mcps_value *entry = mcpl_merged_entry(&m);
    if (found) {
        s->entries[place] = entry;
        note_update(s, found->source, entry);
    } else if (entry) {
        mcpl_named_add(&s->source, &s->added, wanted->name, entry);
        note_change(s, "add", wanted->name, "");
    }
    if (wanted->is_listed_off && (!found || mcps_server_is_enabled(found->source)))
        mcpl_named_add(&s->source, &s->listed_off, wanted->name, &mcps__true);
    else if (mcpl_is_meant_on(&m))
        mcps__trie_set(&s->switches, wanted->name, 0);
    for (size_t i = 0; i < mcps_count(wanted->inputs); i++) {
        const mcps_value *input = mcps_at(wanted->inputs, i);

        mcpl_named_add(&s->source, &s->inputs, mcps_text(mcps_get(input, "id")), input);
    }
}

static void match_servers(syncer *s)
{
    const mcpl_drafted *draft;

    for (size_t i = 0; (draft = draft_at(&s->target, i)) != NULL; i++) {
        s->entries[i] = draft->source->entry.written;
        if (is_in_reach(s, draft->source) &&
            mcps__trie_get(&s->places, draft->source->name) == MCPU_NOT_FOUND)
            mcps__trie_set(&s->places, draft->source->name, i);
    }
    for (size_t i = 0; (draft = draft_at(&s->source, i)) != NULL; i++) {
        size_t place = mcps__trie_get(&s->places, draft->name);
        const mcpl_drafted *found = draft_at(&s->target, place);
        bool runs_against_source =
            found && draft->left_out && draft->is_off && mcps_server_is_enabled(found->source);

        if (!runs_against_source)
            mcps__trie_set(&s->sourced, draft->name, 0);
        if (runs_against_source && !s->request->prunes)
            mcpl_report_loss(&s->target, MCPL_WARNING, &found->source->entry,
                             "still runs, though the source switches it off; --prune removes it");
        else if (found && is_clients_own(found->source))
            mcpl_report_loss(&s->target, MCPL_WARNING, &found->source->entry,
                             "is not synced: %s defines this server elsewhere",
                             s->target.to->client);
        else if (!draft->left_out)
            merge_server(s, draft, place);
    }
}

static void prune(syncer *s)
{
    for (size_t i = 0; i < s->config->count; i++) {
        const mcps_server *server = &s->config->servers[i];
        const mcps__member *named =
            mcps__find_member(s->request->source->section.written, server->name);

        /* The source names it, though what stands there is no server. */
        if (named && !mcps__is_object(named->value))
            continue;
        if (is_in_reach(s, server) && !is_clients_own(server) &&
            mcps__trie_get(&s->sourced, server->name) == MCPU_NOT_FOUND) {
            s->entries[i] = NULL;
            note_change(s, "remove", server->name, "");
        }
    }
}

static void push_entry(mcpu_buf *parts, bool is_list, const mcps_value *key,
                       const mcps_value *value)
{
    if (value && is_list)
        MCPU_PUSH(parts, mcps__ref, value);
    else if (value)
        MCPU_PUSH(parts, mcps__member, {key, value});
}

/* New servers go into the inner section, where the file has one. */
static const mcps_value *new_section(syncer *s, const mcpl_setting *section,
                                     const mcpl_setting *inner)
{
    bool is_list = s->target.to->lists_servers;
    mcpu_buf parts = mcpu_buf_make(&s->doc->allocator);
    size_t next = 0;

    while (next < s->config->count && s->config->servers[next].entry.parent != section)
        next++;
    for (size_t i = 0; i < mcps_count(section->written); i++) {
        const mcpl_setting *entry =
            next < s->config->count ? &s->config->servers[next].entry : NULL;
        const mcps_value *value = mcps_at(section->written, i);

        if (inner && inner->index == i)
            value = new_section(s, inner, NULL);
        else if (entry && entry->parent == section && entry->index == i)
            value = s->entries[next++];
        push_entry(&parts, is_list, mcps_key_at(section->written, i), value);
    }
    for (size_t i = 0; !inner && i < MCPU_LENGTH(&s->added.entries, mcps__member); i++) {
        mcps__member member = MCPU_ITEMS(&s->added.entries, mcps__member)[i];

        push_entry(&parts, is_list, member.key, member.value);
    }
    return (is_list ? mcps__take_array : mcps__take_object)(s->doc, &parts);
}

static const mcps_value *with_dotted(syncer *s, const mcps_value *object, mcps_str path,
                                     const mcps_value *value)
{
    mcps_str key = mcps__copy(s->doc, mcpu_before(path, '.'));

    if (key.size < path.size)
        value = with_dotted(s, mcps_get(object, key.data), mcpu_from(path, key.size + 1), value);
    return mcpl_with_member(s->doc, object, key.data, value);
}

/* Brings a list beside the servers into line: `wanted` items are added unless it has their names,
 * and those in `lifted`, which may be NULL, go. */
static const mcps_value *with_list(syncer *s, const mcps_value *root, const char *path,
                                   const mcpl_named *wanted, const mcps__trie *lifted)
{
    const mcps_value *list = mcps__get_dotted(root, mcps_cstr(path));
    const char *place = mcpl_format(&s->source.run, " in `%s`", path);
    mcps__trie names = mcps__trie_make(&s->doc->allocator);
    mcpu_buf items = mcpu_buf_make(&s->doc->allocator);
    size_t noted = s->out->changes.size;

    for (size_t i = 0; i < mcpl_item_count(list); i++) {
        const mcps_value *item = mcpl_item_at(list, i);
        mcps_str name = mcps_text(lifted ? item : mcps_get(item, "id"));

        mcps__trie_set(&names, name, 0);
        if (!lifted || mcps__trie_get(lifted, name) == MCPU_NOT_FOUND) {
            MCPU_PUSH(&items, mcps__ref, item);
            continue;
        }
        mcpl_setting setting = {&s->config->root, mcps__new_literal(s->doc, path), .written = item};
        if (setting.key)
            mcpl_report_lifted(&(mcpl_merger){.target = &s->target}, &setting);
        note_change(s, "remove", name, place);
    }
    for (size_t i = 0; i < MCPU_LENGTH(&wanted->entries, mcps__member); i++) {
        mcps__member member = MCPU_ITEMS(&wanted->entries, mcps__member)[i];

        if (mcps__trie_get(&names, mcps_text(member.key)) == MCPU_NOT_FOUND) {
            MCPU_PUSH(&items, mcps__ref, lifted ? member.key : member.value);
            note_change(s, "add", mcps_text(member.key), place);
        }
    }
    mcps__doc_absorb(s->doc, &names.nodes);
    list = mcps__take_array(s->doc, &items);
    return noted == s->out->changes.size ? root : with_dotted(s, root, mcps_cstr(path), list);
}

static const char *beside_section(syncer *s, const char *key)
{
    const char *parent = s->target.to->section_parent;

    return parent ? mcpl_format(&s->source.run, "%s.%s", parent, key) : key;
}

/* `fresh` is the root of a new file, which has the texts that the client requires there. */
static const mcps_value *new_root(syncer *s, const mcps_value *fresh)
{
    const mcps_config *config = s->config;
    const mcps__dialect *to = s->target.to;
    const mcps_value *root = config->root.written;
    bool has_inner = config->section_count > 1 && config->sections[1]->parent == &config->section;
    bool writes_section = s->out->changes.size || !s->request->bytes.data;
    bool is_empty = mcps_count(root) == 0;

    for (const mcps__key *key = to->root_keys; writes_section && is_empty && key && key->name;
         key++)
        if (key->type == MCPS__TYPE_STRING)
            root = mcpl_with_member(s->doc, root, key->name, mcps_get(fresh, key->name));

    const mcps_value *section =
        new_section(s, &config->section, has_inner ? config->sections[1] : NULL);
    if (writes_section && !config->section.parent)
        root = section;
    root = with_list(s, root, beside_section(s, "inputs"), &s->inputs, NULL);
    if (to->off_list && !to->projects_key)
        root = with_list(s, root, to->off_list, &s->listed_off, &s->switches);
    if (writes_section && config->section.parent)
        root = with_dotted(s, root, mcps_cstr(beside_section(s, to->root_key)), section);
    return root;
}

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

static mcps_status write_root(syncer *s, const mcps_value *root, mcps_error *error)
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

static mcps_status merge(syncer *s, mcpl_linter *linter, mcps_error *error)
{
    const mcps__dialect *to = s->config->dialect;
    mcpl_synced *out = s->out;

    if (!mcpl_converter_start(&s->source, &out->losses, linter, s->request->source, to) ||
        !mcpl_converter_start(&s->target, &out->removals, linter, s->config, to))
        return MCPS_ERR_NOMEM;
    s->doc = s->source.doc;
    s->source.keeps_drafts = s->target.keeps_drafts = true;
    s->source.marks_secrets = !s->request->copies_secrets;
    s->places = s->sourced = s->switches = mcps__trie_make(&s->doc->allocator);
    s->added = s->listed_off = s->inputs = mcpl_named_make(&s->source);
    s->entries = (mcps__ref *)mcps__alloc(s->doc, (s->config->count + 1) * sizeof(mcps__ref));

    const mcps_value *root = mcpl_convert_servers(&s->source);
    mcpl_convert_servers(&s->target);
    out->removals.diagnostics.size = 0;
    if (!s->doc->out_of_memory &&
        MCPU_LENGTH(&s->target.drafts, mcpl_drafted) == s->config->count) {
        match_servers(s);
        if (s->request->prunes)
            prune(s);
        root = new_root(s, root);
    }
    mcpl_named_dispose(&s->source, &s->added);
    mcpl_named_dispose(&s->source, &s->listed_off);
    mcpl_named_dispose(&s->source, &s->inputs);
    mcps__doc_absorb(s->doc, &s->places.nodes);
    mcps__doc_absorb(s->doc, &s->sourced.nodes);
    mcps__doc_absorb(s->doc, &s->switches.nodes);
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
    syncer s = {request, out};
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
    mcpl_report_dispose(&synced->losses);
    mcpl_report_dispose(&synced->removals);
    mcpu_buf_dispose(&synced->bytes);
    mcpu_buf_dispose(&synced->changes);
}
