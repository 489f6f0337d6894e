/* Builds the root that the target should have: its section, and the lists beside it. */
#include "sync/syncer.h"

static void push_entry(mcpu_buf *parts, bool is_list, const mcps_value *key,
                       const mcps_value *value)
{
    if (value && is_list)
        MCPU_PUSH(parts, mcps__ref, value);
    else if (value)
        MCPU_PUSH(parts, mcps__member, {key, value});
}

/* New servers go into the inner section, where the file has one. */
static const mcps_value *new_section(mcpl_syncer *s, const mcpl_setting *section,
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

static const mcps_value *with_dotted(mcpl_syncer *s, const mcps_value *object, mcps_str path,
                                     const mcps_value *value)
{
    mcps_str key = mcps__copy(s->doc, mcpu_before(path, '.'));

    if (key.size < path.size)
        value = with_dotted(s, mcps_get(object, key.data), mcpu_from(path, key.size + 1), value);
    return mcpl_with_member(s->doc, object, key.data, value);
}

/* Brings a list beside the servers into line: `wanted` items are added unless it has their names,
 * and those in `lifted`, which may be NULL, go. */
static const mcps_value *with_list(mcpl_syncer *s, const mcps_value *root, const char *path,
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
        mcpl_note_change(s, "remove", name, place);
    }
    for (size_t i = 0; i < MCPU_LENGTH(&wanted->entries, mcps__member); i++) {
        mcps__member member = MCPU_ITEMS(&wanted->entries, mcps__member)[i];

        if (mcps__trie_get(&names, mcps_text(member.key)) == MCPU_NOT_FOUND) {
            MCPU_PUSH(&items, mcps__ref, lifted ? member.key : member.value);
            mcpl_note_change(s, "add", mcps_text(member.key), place);
        }
    }
    mcps__doc_absorb(s->doc, &names.nodes);
    list = mcps__take_array(s->doc, &items);
    return noted == s->out->changes.size ? root : with_dotted(s, root, mcps_cstr(path), list);
}

static const char *beside_section(mcpl_syncer *s, const char *key)
{
    const char *parent = s->target.to->section_parent;

    return parent ? mcpl_format(&s->source.run, "%s.%s", parent, key) : key;
}

const mcps_value *mcpl_new_root(mcpl_syncer *s, const mcps_value *fresh)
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
