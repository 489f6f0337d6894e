/* Matches the two files' servers by name: which are merged, added and pruned. */
#include "sync/syncer.h"

static const mcpl_drafted *draft_at(const mcpl_converter *cv, size_t index)
{
    return index < MCPU_LENGTH(&cv->drafts, mcpl_drafted)
               ? &MCPU_ITEMS(&cv->drafts, mcpl_drafted)[index]
               : NULL;
}

void mcpl_note_change(mcpl_syncer *s, const char *verb, mcps_str name, const char *detail)
{
    mcpl_run *run = &s->source.run;

    MCPU_PUSH(&s->out->changes, const char *,
              mcpl_format(run, "%s `%s`%s", verb, mcpl_show(run, name), detail));
}

static void note_update(mcpl_syncer *s, const mcps_server *server, const mcps_value *entry)
{
    mcpu_buf keys = mcpu_buf_make(&s->doc->allocator);

    for (const mcps__key *key = s->target.to->keys; key->name; key++) {
        const mcps_value *old = mcps_get(server->entry.written, key->name);
        const mcps_value *now = mcps_get(entry, key->name);

        if (old != now && !mcps_equal(old, now))
            mcpu_putf(&keys, "%s%s%s", keys.size ? ", " : ": ", key->name, now ? "" : " (removed)");
    }
    if (keys.size)
        mcpl_note_change(s, "update", server->name, mcpu_buf_cstr(&keys));
    mcps__doc_absorb(s->doc, &keys);
}

/* False for the servers that a user's file keeps for single projects. */
static bool is_in_reach(const mcpl_syncer *s, const mcps_server *server)
{
    const mcpl_setting *section = server->entry.parent;

    return section == &s->config->section || (section && section->parent == &s->config->section);
}

/* Such as Goose's own extensions, which no other client could list. */
static bool is_clients_own(const mcps_server *server)
{
    return server->transport == MCPS_TRANSPORT_OTHER && !server->fields[MCPS_FIELD_URL];
}

static void report_behind(mcpl_syncer *s, const mcpl_drafted *found, const char *message)
{
    s->out->is_behind = true;
    mcpl_report_loss(&s->target, MCPL_WARNING, &found->source->entry, "%s", message);
}

static void apply(mcpl_syncer *s, mcpl_merger *m, size_t place)
{
    const mcpl_drafted *wanted = m->wanted;
    const mcps_server *found = m->found->source;
    const mcps_value *entry = mcpl_merged_entry(m);

    s->out->is_behind |= m->is_behind;
    if (found) {
        s->entries[place] = entry;
        note_update(s, found, entry);
    } else if (entry) {
        mcpl_named_add(&s->source, &s->added, wanted->name, entry);
        mcpl_note_change(s, "add", wanted->name, "");
    }
    if (wanted->is_listed_off && (!found || mcps_server_is_enabled(found)))
        mcpl_named_add(&s->source, &s->listed_off, wanted->name, &mcps__true);
    else if (mcpl_is_meant_on(m))
        mcps__trie_set(&s->switched_on, wanted->name, 0);
    for (size_t i = 0; !m->keeps_address && i < mcps_count(wanted->inputs); i++) {
        const mcps_value *input = mcps_at(wanted->inputs, i);

        mcpl_named_add(&s->source, &s->inputs, mcps_text(mcps_get(input, "id")), input);
    }
}

/* For a server whose command or address cannot be written, and which the target has. False if
 * it would go on running though the source has it off. */
static bool merge_restrictions(mcpl_syncer *s, const mcpl_drafted *wanted, size_t place)
{
    const mcpl_drafted *found = draft_at(&s->target, place);
    mcpl_merger m = {&s->source, &s->target, s->doc, wanted, found, .keeps_address = true};

    if (wanted->is_off && !wanted->is_listed_off && !wanted->fields[MCPS_FIELD_ENABLED] &&
        !wanted->fields[MCPS_FIELD_DISABLED] && mcps_server_is_enabled(found->source)) {
        if (!s->request->prunes)
            report_behind(s, found,
                          "still runs, though the source switches it off; --prune removes it");
        return false;
    }
    if (!wanted->left_out || mcpl_is_stale(found->source, wanted->source))
        report_behind(s, found, "differs from the source, and must be edited by hand");
    mcpl_merge_fields(&m);
    apply(s, &m, place);
    return true;
}

/* False if the server needs a secret that may not be copied. */
static bool merge_whole(mcpl_syncer *s, const mcpl_drafted *wanted, size_t place)
{
    static const mcpl_drafted absent;
    const mcpl_drafted *found = draft_at(&s->target, place);
    mcpl_merger m = {&s->source,        &s->target, s->doc, wanted, found ? found : &absent,
                     s->request->prunes};
    size_t reported = s->out->in_target.diagnostics.size;

    mcpl_merge_fields(&m);
    if (m.is_refused) {
        s->out->in_target.diagnostics.size = reported;
        s->out->is_behind = true;
    } else {
        apply(s, &m, place);
    }
    return !m.is_refused;
}

static void match_server(mcpl_syncer *s, const mcpl_drafted *wanted)
{
    size_t place = mcps__trie_get(&s->places, wanted->name);
    const mcpl_drafted *found = draft_at(&s->target, place);
    bool stays = true;

    if (found && is_clients_own(found->source))
        mcpl_report_loss(&s->target, MCPL_WARNING, &found->source->entry,
                         "is not synced: %s defines this server elsewhere", s->target.to->client);
    else if ((wanted->left_out || !merge_whole(s, wanted, place)) && found)
        stays = merge_restrictions(s, wanted, place);
    if (stays)
        mcps__trie_set(&s->sourced, wanted->name, 0);
    if (stays && found)
        mcps__trie_set(&s->sourced, found->source->name, 0);
}

static void note_place(mcpl_syncer *s, mcps_str name, size_t place)
{
    if (is_in_reach(s, &s->config->servers[place]) &&
        mcps__trie_get(&s->places, name) == MCPU_NOT_FOUND)
        mcps__trie_set(&s->places, name, place);
}

/* Goose has a `name` under each key, as in `github: {name: GitHub}`. It counts where the source has
 * no server by the key. */
static void find_places(mcpl_syncer *s)
{
    mcps__trie wanted = mcps__trie_make(&s->doc->allocator);
    const mcpl_drafted *draft;

    for (size_t i = 0; (draft = draft_at(&s->source, i)) != NULL; i++)
        mcps__trie_set(&wanted, draft->name, 0);
    for (size_t i = 0; i < s->config->count; i++) {
        s->entries[i] = s->config->servers[i].entry.written;
        note_place(s, s->config->servers[i].name, i);
    }
    for (size_t i = 0; i < s->config->count; i++) {
        const mcps_value *name = mcps_server_get(&s->config->servers[i], MCPS_FIELD_NAME);

        if (mcps__is_string(name) &&
            mcps__trie_get(&wanted, s->config->servers[i].name) == MCPU_NOT_FOUND)
            note_place(s, mcps_text(name), i);
    }
    mcps__doc_absorb(s->doc, &wanted.nodes);
}

void mcpl_match_servers(mcpl_syncer *s)
{
    const mcpl_drafted *draft;

    find_places(s);
    for (size_t i = 0; (draft = draft_at(&s->source, i)) != NULL; i++)
        if (!draft->left_out)
            match_server(s, draft);
    /* Of two with one name, the one that can be carried counts. */
    for (size_t i = 0; (draft = draft_at(&s->source, i)) != NULL; i++)
        if (draft->left_out && mcps__trie_get(&s->sourced, draft->name) == MCPU_NOT_FOUND)
            match_server(s, draft);
}

void mcpl_prune(mcpl_syncer *s)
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
            mcpl_note_change(s, "remove", server->name, "");
        }
    }
}
