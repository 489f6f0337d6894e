/* Variables and headers. A client may have several keys for them, as Codex has `env` and
 * `env_vars`, so they are compared by name and not by key. */
#include "rules/config/secrets.h"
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
        mcps_kind kind = *field == MCPS_FIELD_ENV_NAMES ? MCPS_ARRAY : MCPS_OBJECT;
        size_t count = is_single(*field)            ? !mcps__is_nothing(value)
                       : mcps__is_kind(value, kind) ? value->size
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

    if (mcpl_literal_secret(&g->m->target->run, &setting).size)
        mcpl_report_loss(g->m->target, MCPL_NOTE, &setting,
                         "holds a literal secret that the source does not have, and loses it");
}

/* A remote server's variables only declare what its other values use, its own ones included. */
static bool keeps_others(const merging *g)
{
    const mcpl_drafted *wanted = g->m->wanted;
    mcps_field supplier = g->family->supplier;

    if (g->family == &variables && wanted->transport != MCPS_TRANSPORT_STDIO)
        return !g->m->changes_transport;
    return wanted->source->fields[supplier] && !wanted->fields[supplier];
}

static void merge_found(merging *g, const item *own)
{
    const item *wanted = find(g, &g->wanted, own);
    bool declares = g->family == &variables && g->m->wanted->transport != MCPS_TRANSPORT_STDIO;
    bool stays;

    if (!wanted) {
        stays = find(g, &g->stated, own) || keeps_others(g) || mcps__is_object(own->value);
    } else if (mcpl_is_secret(g->m->source, wanted->value)) {
        const item *drafted = find(g, &g->drafted, own);
        bool is_name = own->field != wanted->field && own->field != MCPS_FIELD_BEARER_TOKEN;

        if (!is_same(wanted, drafted))
            mcpl_report_withheld(g->m, wanted->value, is_name ? &mcps__true : own->value, NULL);
        stays = true;
    } else {
        stays = declares || is_same(wanted, own) || is_same(wanted, find(g, &g->drafted, own));
    }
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
