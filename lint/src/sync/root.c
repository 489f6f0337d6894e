/* Builds the root that the target should have: its section, and the lists beside it. */
#include "convert/emit.h"
#include "engine/file_type.h"
#include "secrets/credential.h"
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

/* The place of a list's first item of each name, which is under `key` unless that is NULL. */
static mcps__trie names_in(mcpl_syncer *s, const mcps_value *list, const char *key)
{
    mcps__trie names = mcps__trie_make(&s->doc->allocator);

    for (size_t i = mcpl_item_count(list); i--;)
        mcps__trie_set(
            &names, mcps_text(key ? mcps_get(mcpl_item_at(list, i), key) : mcpl_item_at(list, i)),
            i);
    return names;
}

static const char *beside_section(mcpl_syncer *s, const mcps__dialect *dialect, const char *key)
{
    const char *parent = dialect->section_parent;

    return parent ? mcpl_format(&s->source.run, "%s.%s", parent, key) : key;
}

static bool is_safe_to_copy(mcpl_syncer *s, const mcps_value *value)
{
    mcps_str text = mcps_text(value);

    for (size_t i = 0; i < mcps_count(value); i++)
        if (!is_safe_to_copy(s, mcps_at(value, i)) ||
            !mcpl_is_writable(mcps_text(mcps_key_at(value, i))))
            return false;
    return !mcps__is_string(value) ||
           (mcpl_is_writable(text) &&
            (s->request->copies_secrets ||
             !(mcps__looks_random(text) || mcpl_holds_token(&s->source.run, text) ||
               mcps__credential_in_url(text).size || mcps__credential_within(text).size)));
}

/* The source's own declaration of an input, unless it has none or it may hold a secret. */
static const mcps_value *declaration(mcpl_syncer *s, const mcps_value *own, const mcps_value *plain)
{
    const mcps_value *preset = mcps_get(own, "default");

    if (preset && !s->request->copies_secrets &&
        (mcps_is_true(mcps_get(own, "password")) ||
         mcps__is_secret_name(mcps_text(mcps_get(own, "id"))) || !is_safe_to_copy(s, preset)))
        own = mcps__without(s->doc, own, "default");
    return mcps__is_object(own) && is_safe_to_copy(s, own) ? own : plain;
}

static const mcps_value *with_inputs(mcpl_syncer *s, const mcps_value *root)
{
    const char *path = beside_section(s, s->target.to, "inputs");
    const mcps_value *list = mcps__get_dotted(root, mcps_cstr(path));
    const mcps_value *offered = mcps__get_dotted(
        s->request->source->root.written, mcps_cstr(beside_section(s, s->source.from, "inputs")));
    mcps__trie declared = names_in(s, list, "id");
    mcps__trie places = names_in(s, offered, "id");
    mcpu_buf items = mcpu_buf_make(&s->doc->allocator);
    size_t noted = s->out->changes.size;

    for (size_t i = 0; i < mcpl_item_count(list); i++)
        MCPU_PUSH(&items, mcps__ref, mcpl_item_at(list, i));
    for (size_t i = 0; i < MCPU_LENGTH(&s->inputs.entries, mcps__member); i++) {
        mcps__member input = MCPU_ITEMS(&s->inputs.entries, mcps__member)[i];
        mcps_str id = mcps_text(input.key);

        if (mcps__trie_get(&declared, id) != MCPU_NOT_FOUND)
            continue;
        MCPU_PUSH(&items, mcps__ref,
                  declaration(s, mcps_at(offered, mcps__trie_get(&places, id)), input.value));
        mcpl_note_change(s, "add", id, mcpl_format(&s->source.run, " in `%s`", path));
    }
    mcps__doc_absorb(s->doc, &declared.nodes);
    mcps__doc_absorb(s->doc, &places.nodes);
    list = mcps__take_array(s->doc, &items);
    return noted == s->out->changes.size ? root : with_dotted(s, root, mcps_cstr(path), list);
}

/* Stands for `value`, at or in the list of the target's at a dotted path. */
static mcpl_setting in_list(mcpl_syncer *s, const char *path, const mcps_value *value)
{
    const mcps_value *key = mcps__new_literal(s->doc, path);

    return (mcpl_setting){&s->config->root, key ? key : &mcps__null, .written = value};
}

/* The list of the servers that are switched off. */
static const mcps_value *with_off_list(mcpl_syncer *s, const mcps_value *root)
{
    const char *path = s->target.to->off_list;
    const char *place = mcpl_format(&s->source.run, " in `%s`", path);
    const mcps_value *list = mcps__get_dotted(root, mcps_cstr(path));
    mcps__trie listed = names_in(s, list, NULL);
    mcpu_buf items = mcpu_buf_make(&s->doc->allocator);
    size_t noted = s->out->changes.size;

    for (size_t i = 0; i < mcpl_item_count(list); i++) {
        mcpl_setting item = in_list(s, path, mcpl_item_at(list, i));

        if (mcps__trie_get(&s->switched_on, mcps_text(item.written)) == MCPU_NOT_FOUND) {
            MCPU_PUSH(&items, mcps__ref, item.written);
        } else {
            mcpl_report_lifted(&s->target, &item);
            mcpl_note_change(s, "remove", mcps_text(item.written), place);
        }
    }
    for (size_t i = 0; i < MCPU_LENGTH(&s->listed_off.entries, mcps__member); i++) {
        const mcps_value *name = MCPU_ITEMS(&s->listed_off.entries, mcps__member)[i].key;

        if (mcps__trie_get(&listed, mcps_text(name)) == MCPU_NOT_FOUND) {
            MCPU_PUSH(&items, mcps__ref, name);
            mcpl_note_change(s, "add", mcps_text(name), place);
        }
    }
    mcps__doc_absorb(s->doc, &listed.nodes);
    list = mcps__take_array(s->doc, &items);
    return noted == s->out->changes.size ? root : with_dotted(s, root, mcps_cstr(path), list);
}

/* The list of the only servers that may run is the target's own restriction, and stays. */
static void report_unlisted(mcpl_syncer *s)
{
    const char *path = s->target.to->on_list;
    mcpl_setting list =
        in_list(s, path, mcps__get_dotted(s->config->root.written, mcps_cstr(path)));
    mcps__trie listed = names_in(s, list.written, NULL);

    for (size_t i = 0; mcps_count(list.written) && i < MCPU_LENGTH(&s->added.entries, mcps__member);
         i++) {
        mcps_str name = mcps_text(MCPU_ITEMS(&s->added.entries, mcps__member)[i].key);

        if (mcps__trie_get(&listed, name) == MCPU_NOT_FOUND)
            mcpl_report_loss(&s->target, MCPL_WARNING, &list, "lacks `%s`, which will not run",
                             mcpl_show(&s->target.run, name));
    }
    mcps__doc_absorb(s->doc, &listed.nodes);
}

static void report_mistaken_roots(mcpl_syncer *s)
{
    const mcpl_setting *root = &s->config->root;

    for (size_t i = 0; !s->config->section.written && i < mcps_count(root->written); i++) {
        mcpl_setting other = mcps__setting_at(root, i);

        if (mcpl_is_mistaken_root(other.key, other.written))
            mcpl_report_loss(&s->target, MCPL_WARNING, &other,
                             "is left as it is: %s reads servers under `%s`", s->target.to->client,
                             s->target.to->root_key);
    }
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
    root = with_inputs(s, root);
    if (to->off_list && !to->projects_key)
        root = with_off_list(s, root);
    if (to->on_list)
        report_unlisted(s);
    report_mistaken_roots(s);
    if (writes_section && config->section.parent)
        root = with_dotted(s, root, mcps_cstr(beside_section(s, to, to->root_key)), section);
    return root;
}
