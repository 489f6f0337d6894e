/* Variables and headers. A client may have several keys for them, as Codex has `env` and
 * `env_vars`, so they are compared by name and not by key. */
#include "sync/merger.h"

typedef struct item {
    mcps_field field;
    const mcps_value *key; /* in a mapping */
    const mcps_value *value;
} item;

/* The items of some fields, and the first of each name. */
typedef struct items {
    mcpu_buf all;
    mcps__trie places;
} items;

typedef struct family {
    mcps_field fields[5]; /* ends with 0 */
    mcps_field supplier;  /* a source's field that may give more of them */
    bool ignores_case;
} family;

static const family variables = {{MCPS_FIELD_ENV, MCPS_FIELD_ENV_NAMES}, MCPS_FIELD_ENV_FILE};
static const family headers = {{MCPS_FIELD_BEARER_VARIABLE, MCPS_FIELD_BEARER_TOKEN,
                                MCPS_FIELD_HEADER_VARIABLES, MCPS_FIELD_HEADERS},
                               MCPS_FIELD_HEADERS_HELPER,
                               true};

typedef struct merging {
    mcpl_merger *m;
    const family *family;
    items stated; /* by the source, whether or not they could be carried */
    items wanted;
    items found;   /* as the target has them written */
    items drafted; /* the same, through the converter */
    mcpu_buf result;
} merging;

static bool is_single(mcps_field field)
{
    return field == MCPS_FIELD_BEARER_VARIABLE || field == MCPS_FIELD_BEARER_TOKEN;
}

static mcps_kind kind_of(mcps_field field)
{
    return field == MCPS_FIELD_ENV_NAMES ? MCPS_ARRAY : MCPS_OBJECT;
}

static mcps_str name_of(const merging *g, const item *it)
{
    const mcps_value *named = mcps__is_object(it->value) ? mcps_get(it->value, "name") : it->value;
    mcps_str name =
        is_single(it->field) ? mcps_cstr("authorization") : mcps_text(it->key ? it->key : named);
    char *folded = g->family->ignores_case ? mcps__alloc(g->m->doc, name.size + 1) : NULL;

    for (size_t i = 0; folded && i < name.size; i++)
        folded[i] = mcpu_lower(name.data[i]);
    return folded ? (mcps_str){folded, name.size} : name;
}

static const item *find(const merging *g, const items *list, const item *like)
{
    size_t place = mcps__trie_get(&list->places, name_of(g, like));

    return place < MCPU_LENGTH(&list->all, item) ? &MCPU_ITEMS(&list->all, item)[place] : NULL;
}

/* Of a server as it is written, or else of a draft's fields. */
static items collect(const merging *g, const mcps_server *server, const mcps__ref *fields)
{
    items list = {mcpu_buf_make(&g->m->doc->allocator), mcps__trie_make(&g->m->doc->allocator)};

    for (const mcps_field *field = g->family->fields; *field; field++) {
        const mcps_value *value = fields   ? fields[*field]
                                  : server ? mcps_server_get(server, *field)
                                           : NULL;
        size_t count = is_single(*field)                       ? !mcps__is_nothing(value)
                       : mcps__is_kind(value, kind_of(*field)) ? value->size
                                                               : 0;

        for (size_t i = 0; i < count; i++) {
            item it = is_single(*field) ? (item){*field, NULL, value}
                                        : (item){*field, mcps_key_at(value, i), mcps_at(value, i)};

            if (!find(g, &list, &it))
                mcps__trie_set(&list.places, name_of(g, &it), MCPU_LENGTH(&list.all, item));
            MCPU_PUSH(&list.all, item, it);
        }
    }
    return list;
}

static bool is_same(const item *a, const item *b)
{
    return a && b && a->field == b->field && mcps_equal(a->value, b->value);
}

static void report_lost_secret(merging *g, const item *own)
{
    const mcpl_setting *holder = g->m->found->source->fields[own->field];
    const mcps__member *member = own->key ? mcps__find_key(holder->written, own->key) : NULL;
    mcpl_setting setting =
        member ? mcps__setting_at(holder, (size_t)(member - holder->written->members)) : *holder;

    mcpl_report_lost_secrets(g->m, &setting);
}

/* In a remote server, as in Goose, they only say which names its headers may use. */
static bool only_declares(const merging *g)
{
    return g->family == &variables && g->m->wanted->transport != MCPS_TRANSPORT_STDIO;
}

static bool has_unread_field(const merging *g)
{
    for (const mcps_field *field = g->family->fields; *field; field++) {
        const mcps_value *value = mcps_server_get(g->m->wanted->source, *field);

        if (!is_single(*field) && mcps__is_truthy(value) && !mcps__is_kind(value, kind_of(*field)))
            return true;
    }
    return false;
}

/* For an item that the source does not name. */
static bool stays_unnamed(const merging *g, const item *own)
{
    const mcpl_merger *m = g->m;
    mcps_field supplier = g->family->supplier;

    if (only_declares(g))
        return !m->changes_transport;
    /* The source's client may pass on unasked what this one must be told to. */
    if (own->field == MCPS_FIELD_ENV_NAMES && !m->prunes && !m->changes_transport &&
        !mcps__key_for(m->source->from, MCPS_FIELD_ENV_NAMES, NULL))
        return true;
    return m->doubts_source || has_unread_field(g) ||
           (m->wanted->source->fields[supplier] && !m->wanted->fields[supplier]);
}

static void keep_in_place_of_secret(merging *g, const item *own, const item *secret)
{
    const item *drafted = find(g, &g->drafted, own);

    if (is_same(secret, own) || is_same(secret, drafted))
        return;
    if (g->family == &headers && mcpl_changes_host(g->m)) {
        g->m->is_refused = true;
        mcpl_report_withheld(g->m, secret->value, NULL,
                             "the server is not synced, or the target's own credential would go "
                             "to another host");
    } else if (own->field == secret->field) {
        mcpl_report_withheld(g->m, secret->value, own->value, NULL);
    } else if (own->field == MCPS_FIELD_BEARER_TOKEN) {
        mcpl_report_withheld(g->m, secret->value, drafted ? drafted->value : NULL,
                             "the target keeps another value");
    } else {
        mcpl_report_kept_reference(g->m, secret->value);
    }
}

static void merge_found(merging *g, const item *own)
{
    const item *wanted = find(g, &g->wanted, own);
    bool stays = true;

    if (!wanted)
        stays = find(g, &g->stated, own) || stays_unnamed(g, own) || mcps__is_object(own->value);
    else if (mcpl_is_secret(g->m->source, wanted->value))
        keep_in_place_of_secret(g, own, wanted);
    else
        stays = only_declares(g) || is_same(wanted, own) ||
                is_same(wanted, find(g, &g->drafted, own)) ||
                mcpl_asks_instead(g->m, own->value, wanted->value);
    if (stays) {
        MCPU_PUSH(&g->result, item, *own);
        return;
    }
    report_lost_secret(g, own);
    if (wanted && own == find(g, &g->found, own))
        MCPU_PUSH(&g->result, item,
                  {wanted->field, wanted->key && own->key ? own->key : wanted->key, wanted->value});
}

/* In place of a variable's secret, the target passes on the variable of that name, if it can. */
static void add_in_place_of_secret(merging *g, const item *secret)
{
    const mcps__dialect *to = g->m->target->to;
    mcps_str name = mcps_text(secret->key);
    bool is_variable =
        secret->field == MCPS_FIELD_ENV && name.size && mcpu_leading_name(name).size == name.size;
    size_t size = g->result.size;

    if (is_variable && mcps__key_for(to, MCPS_FIELD_ENV_NAMES, NULL)) {
        MCPU_PUSH(&g->result, item, {MCPS_FIELD_ENV_NAMES, NULL, secret->key});
    } else if (is_variable && to->variables.open && mcps__expands_in(to, MCPS_FIELD_ENV)) {
        const char *reference = mcpl_format(&g->m->source->run, "%s%.*s%s", to->variables.open,
                                            MCPU_SHOW(name), to->variables.close);

        MCPU_PUSH(&g->result, item,
                  {MCPS_FIELD_ENV, secret->key, mcps__new_literal(g->m->doc, reference)});
    }
    mcpl_report_withheld(g->m, secret->value, NULL,
                         size == g->result.size ? "the target goes without it"
                                                : "the target reads the variable of this name");
}

static void write_field(merging *g, mcps_field field)
{
    mcpu_buf parts = mcpu_buf_make(&g->m->doc->allocator);
    const mcps_value *found = mcpl_found(g->m, field);
    const mcps_value *value = NULL;

    for (size_t i = 0; i < MCPU_LENGTH(&g->result, item); i++) {
        item it = MCPU_ITEMS(&g->result, item)[i];

        if (it.field == field && is_single(field))
            value = it.value;
        else if (it.field == field && it.key)
            MCPU_PUSH(&parts, mcps__member, {it.key, it.value});
        else if (it.field == field)
            MCPU_PUSH(&parts, mcps__ref, it.value);
    }
    if (parts.size)
        value = (field == MCPS_FIELD_ENV_NAMES ? mcps__take_array : mcps__take_object)(g->m->doc,
                                                                                       &parts);
    mcps__doc_absorb(g->m->doc, &parts);
    if (value ? !mcps_equal(value, found) : mcps__is_truthy(found))
        mcpl_change(g->m, field, value);
}

static void merge_family(mcpl_merger *m, const family *f)
{
    merging g = {m, f, .result = mcpu_buf_make(&m->doc->allocator)};
    items *lists[] = {&g.stated, &g.wanted, &g.found, &g.drafted};

    g.stated = collect(&g, m->wanted->source, NULL);
    g.wanted = collect(&g, NULL, m->wanted->fields);
    g.found = collect(&g, m->found->source, NULL);
    g.drafted = collect(&g, NULL, m->found->fields);
    for (size_t i = 0; i < MCPU_LENGTH(&g.found.all, item); i++)
        merge_found(&g, &MCPU_ITEMS(&g.found.all, item)[i]);
    for (size_t i = 0; i < MCPU_LENGTH(&g.wanted.all, item); i++) {
        const item *wanted = &MCPU_ITEMS(&g.wanted.all, item)[i];

        if (find(&g, &g.found, wanted))
            continue;
        if (mcpl_is_secret(m->source, wanted->value))
            add_in_place_of_secret(&g, wanted);
        else
            MCPU_PUSH(&g.result, item, *wanted);
    }
    for (const mcps_field *field = f->fields; *field; field++)
        write_field(&g, *field);
    for (size_t i = 0; i < MCPU_COUNT(lists); i++) {
        mcps__doc_absorb(m->doc, &lists[i]->all);
        mcps__doc_absorb(m->doc, &lists[i]->places.nodes);
    }
    mcps__doc_absorb(m->doc, &g.result);
}

void mcpl_merge_names(mcpl_merger *m)
{
    const mcps__key *env = mcps__key_for(m->target->to, MCPS_FIELD_ENV, NULL);

    if (env && mcpl_key_applies(env, m->wanted->transport))
        merge_family(m, &variables);
    if (m->wanted->transport != MCPS_TRANSPORT_STDIO)
        merge_family(m, &headers);
}
