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
            mcpu_putf(&keys, "%s%s", keys.size ? ", " : ": ", key->name);
    }
    if (keys.size)
        mcpl_note_change(s, "update", server->name, mcpu_buf_cstr(&keys));
    mcps__doc_absorb(s->doc, &keys);
}

/* Not one of a project in a user's file, which only looks like the same server. */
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

static void merge_server(mcpl_syncer *s, const mcpl_drafted *wanted, size_t place)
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
        mcpl_note_change(s, "add", wanted->name, "");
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

void mcpl_match_servers(mcpl_syncer *s)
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
