/* Runs the parts over each server, and lays the results out as the target's table says. */
#include "convert/convert.h"

#include "base/error.h"
#include "convert/converter.h"
#include "convert/emit.h"
#include "util/utf8.h"

typedef struct file {
    mcpl_named servers;
    mcpl_named listed_off;
    mcpl_named inputs;
} file;

static void push_member(mcpl_converter *cv, mcpu_buf *members, mcps_str key,
                        const mcps_value *value)
{
    if (value)
        MCPU_PUSH(members, mcps__member, {mcps__new_scalar(cv->doc, MCPS_STRING, key), value});
}

static const mcps_value *default_for(mcps_doc *doc, const mcps__key *key)
{
    if (!(key->flags & MCPS__KEY_REQUIRED))
        return NULL;
    if (key->field == MCPS_FIELD_ENABLED)
        return &mcps__true;
    return key->field == MCPS_FIELD_ARGS ? mcps__new_array(doc, NULL, 0) : NULL;
}

static const mcps_value *lay_out(mcps_doc *doc, const mcps__key *keys, const mcps__key *for_http,
                                 mcps_transport transport, const mcps__ref *fields)
{
    mcpu_buf members = mcpu_buf_make(&doc->allocator);

    for (const mcps__key *key = keys; key->name; key++) {
        if ((key->flags & MCPS__KEY_ALIAS) || !mcpl_key_applies(key, transport))
            continue;

        const mcps_value *value = key->children
                                      ? lay_out(doc, key->children, NULL, transport, fields)
                                      : fields[key->field];
        const char *name = (for_http && key->field == MCPS_FIELD_URL ? for_http : key)->name;
        value = value ? value : default_for(doc, key);
        if (value)
            MCPU_PUSH(&members, mcps__member, {mcps__new_literal(doc, name), value});
    }
    if (members.size)
        return mcps__take_object(doc, &members);
    mcps__doc_absorb(doc, &members);
    return NULL;
}

const mcps_value *mcpl_lay_out(mcps_doc *doc, const mcps__dialect *to, mcps_transport transport,
                               const mcps__ref *fields)
{
    return lay_out(doc, to->keys, transport == MCPS_TRANSPORT_HTTP ? mcps__key_for_http(to) : NULL,
                   transport, fields);
}

static bool is_reserved(const mcps__dialect *dialect, mcps_str name)
{
    mcps_str rest = mcps_cstr(dialect->reserved_names);

    for (mcps_str word; mcpu_next_word(&rest, ",", &word);)
        if (mcpu_same(word, name))
            return true;
    return false;
}

static mcps_str fitted_name(mcpl_converter *cv, mcps_str name)
{
    mcpu_buf fitted = mcpu_buf_make(&cv->doc->allocator);

    for (size_t at = 0; at < name.size;) {
        uint32_t point = mcpu_next_point(name, &at);
        bool fits = point < 0x80 && mcps__takes_name(cv->to, mcpu_slice(name, at - 1, at));

        mcpu_put_point(&fitted, fits ? point : '-');
    }
    name = mcps_text(mcps__take_string(cv->doc, &fitted));
    mcpl_report_loss(cv, MCPL_NOTE, &cv->server.source->entry,
                     "is renamed to `%s`, since %s does not start a server of its name",
                     mcpl_show(&cv->run, name), cv->to->client);
    return name;
}

static mcps_str convert_name(mcpl_converter *cv, const file *f)
{
    const mcps_server *source = cv->server.source;
    const mcpl_setting *field = mcpl_source(cv, MCPS_FIELD_NAME);
    mcps_str name = source->name;

    cv->bytes += name.size;
    if (field && mcpu_same(mcps_text(field->written), name))
        mcpl_take(cv, MCPS_FIELD_NAME);
    if (name.size == 0 && !source->entry.parent)
        name = mcps_cstr("server");
    if (mcpl_is_writable(name) && !mcps__takes_name(cv->to, name))
        name = fitted_name(cv, name);
    if (name.size == 0 || !mcpl_is_writable(name))
        mcpl_leave_out(cv, "it has no usable name");
    else if (is_reserved(cv->to, name))
        mcpl_leave_out(cv, "%s reserves this name", cv->to->client);
    else if (mcps__trie_get(&f->servers.names, name) != MCPU_NOT_FOUND)
        mcpl_leave_out(cv, "an earlier server has the same name");
    if (cv->to->bad_in_names && mcpu_has_any(name, cv->to->bad_in_names))
        mcpl_report_loss(cv, MCPL_NOTE, &source->entry, "has `%s` in its name, so %s %s",
                         cv->to->bad_in_names, cv->to->client, cv->to->on_bad_name);
    cv->server.fields[MCPS_FIELD_NAME] = mcps__new_scalar(cv->doc, MCPS_STRING, name);
    return name;
}

static const mcps_value *new_input(mcpl_converter *cv, mcps_str id)
{
    const mcps_value *text = mcps__new_scalar(cv->doc, MCPS_STRING, id);
    mcpu_buf members = mcpu_buf_make(&cv->doc->allocator);

    push_member(cv, &members, mcps_cstr("id"), text);
    push_member(cv, &members, mcps_cstr("type"), mcps__new_literal(cv->doc, "promptString"));
    push_member(cv, &members, mcps_cstr("description"), text);
    push_member(cv, &members, mcps_cstr("password"), &mcps__true);
    return mcps__take_object(cv->doc, &members);
}

static void keep_server(mcpl_converter *cv, file *f, mcps_str name)
{
    mcpl_draft *draft = &cv->server;
    const mcpl_setting *section = draft->source->entry.parent;

    draft->fields[MCPS_FIELD_ENV_NAMES] = mcpl_named_list(cv, &draft->env_names);

    const mcps_value *entry = mcpl_lay_out(cv->doc, cv->to, draft->transport, draft->fields);
    if (entry)
        mcpl_named_add(cv, &f->servers, name, entry);
    if (draft->is_listed_off)
        mcpl_named_add(cv, &f->listed_off, name, NULL);
    for (size_t i = 0; i < MCPU_LENGTH(&draft->inputs, mcps_str); i++) {
        mcps_str id = MCPU_ITEMS(&draft->inputs, mcps_str)[i];
        const mcps_value *input = new_input(cv, id);

        if (input)
            mcpl_named_add(cv, &f->inputs, id, input);
    }
    if (cv->from->projects_key && section && section != &cv->run.config->section)
        mcpl_report_loss(
            cv, MCPL_WARNING, &draft->source->entry,
            "belonged to one project, and is now exposed wherever the new file applies");
}

static void keep_draft(mcpl_converter *cv, mcps_str name)
{
    const mcpl_draft *draft = &cv->server;
    mcpu_buf inputs = mcpu_buf_make(&cv->doc->allocator);

    for (size_t i = 0; i < MCPU_LENGTH(&draft->inputs, mcps_str); i++)
        MCPU_PUSH(&inputs, mcps__ref, new_input(cv, MCPU_ITEMS(&draft->inputs, mcps_str)[i]));

    mcpl_drafted kept = {draft->source,       name,
                         draft->transport,    mcps__take_array(cv->doc, &inputs),
                         draft->is_off,       draft->is_listed_off,
                         draft->loses_filter, draft->left_out != NULL};
    memcpy((void *)kept.fields, (const void *)draft->fields, sizeof kept.fields);
    MCPU_PUSH(&cv->drafts, mcpl_drafted, kept);
}

static void convert_server(mcpl_converter *cv, file *f, const mcps_server *source)
{
    static void (*const parts[])(mcpl_converter *) = {
        mcpl_collect_declared,     mcpl_convert_address,     mcpl_convert_gates,
        mcpl_convert_filters,      mcpl_convert_environment, mcpl_convert_headers,
        mcpl_convert_plain_fields, mcpl_report_unused_names, mcpl_report_leftovers,
    };
    size_t reported = cv->run.report->diagnostics.size;

    cv->server = (mcpl_draft){source,
                              NULL,
                              source->transport,
                              .env_names = mcpl_named_make(cv),
                              .declared = mcps__trie_make(&cv->doc->allocator),
                              .inputs = mcpu_buf_make(&cv->doc->allocator)};

    mcps_str name = convert_name(cv, f);
    cv->doc->out_of_memory |=
        mcps_tool_policy_new(&cv->server.policy, source, NULL, NULL) != MCPS_OK;
    for (size_t i = 0; i < MCPU_COUNT(parts) && cv->server.policy; i++)
        if (!cv->server.left_out || parts[i] == mcpl_convert_gates ||
            parts[i] == mcpl_convert_filters)
            parts[i](cv);
    if (cv->server.left_out) {
        cv->run.report->diagnostics.size = reported;
        mcpl_report_loss(cv, MCPL_WARNING, &source->entry, "is left out: %s", cv->server.left_out);
    } else {
        keep_server(cv, f, name);
    }
    if (cv->keeps_drafts)
        keep_draft(cv, name);
    mcps_tool_policy_free(cv->server.policy);
    mcpl_named_dispose(cv, &cv->server.env_names);
    mcps__doc_absorb(cv->doc, &cv->server.declared.nodes);
    mcps__doc_absorb(cv->doc, &cv->server.inputs);
}

/* What stands where servers belong, and is not in the model. */
static void report_strays(mcpl_converter *cv, const mcpl_setting *section)
{
    bool in_list = cv->from->lists_servers;

    if (!mcps__is_kind(section->written, in_list ? MCPS_ARRAY : MCPS_OBJECT)) {
        if (!mcps__is_nothing(section->written))
            mcpl_report_loss(cv, MCPL_WARNING, section, "is left out: it is not a %s of servers",
                             in_list ? "list" : "mapping");
        return;
    }
    for (size_t i = 0; i < section->written->size; i++) {
        mcpl_setting entry = mcps__setting_at(section, i);

        if (!mcps__is_object(entry.written))
            mcpl_report_loss(cv, MCPL_WARNING, &entry, "is left out: it is not a mapping");
    }
}

/* A project can switch off a server that is defined for all projects. */
static void report_project_switches(mcpl_converter *cv)
{
    const mcps_config *config = cv->run.config;

    if (!cv->from->projects_key || !cv->from->off_list)
        return;

    mcpl_setting projects = mcps__setting_get(&config->root, cv->from->projects_key);
    for (size_t p = 0; mcps__is_object(projects.written) && p < projects.written->size; p++) {
        mcpl_setting project = mcps__setting_at(&projects, p);
        mcpl_setting list = mcps__setting_get(&project, cv->from->off_list);

        for (size_t i = 0; i < mcps_count(list.written); i++) {
            const mcps_value *name = mcps_at(list.written, i);

            if (mcps__is_string(name) &&
                mcps__find_member(config->section.written, mcps_text(name))) {
                mcpl_report_loss(
                    cv, MCPL_WARNING, &list,
                    "is not carried over to %s; the servers that it names are now exposed "
                    "in this project too",
                    cv->to->client);
                break;
            }
        }
    }
}

static void report_file(mcpl_converter *cv, const file *f)
{
    const mcps_config *config = cv->run.config;

    for (size_t i = 0; i < config->section_count; i++)
        report_strays(cv, config->sections[i]);
    if (config->count == 0 && config->section_count == 0) {
        mcpl_setting missing = {&config->root, mcps__new_literal(cv->doc, cv->from->root_key),
                                .written = &mcps__empty_object};

        mcpl_report_loss(cv, MCPL_WARNING, &missing,
                         "is missing, so there are no servers to convert");
    }
    for (size_t i = 0; cv->from->launch.root_restrictions && i < mcps_count(config->root.written);
         i++) {
        mcpl_setting setting = mcps__setting_at(&config->root, i);

        if (mcpu_in(mcps_text(setting.key), cv->from->launch.root_restrictions) &&
            mcps__is_truthy(setting.written))
            mcpl_report_loss(
                cv, MCPL_WARNING, &setting,
                "is not carried over to %s; whatever it kept from the servers or from the "
                "model is now exposed",
                cv->to->client);
    }
    report_project_switches(cv);
    if (f->servers.entries.size && config->section.written &&
        mcps__key_for(cv->to, MCPS_FIELD_TRUST, NULL) &&
        !mcps__key_for(cv->from, MCPS_FIELD_TRUST, NULL))
        mcpl_report_loss(cv, MCPL_NOTE, &config->section,
                         "goes to %s, which asks for approval only where `trust` is `untrusted`",
                         cv->to->client);
}

/* The values of a mapping, as a list. */
static const mcps_value *values_of(mcpl_converter *cv, const mcps_value *mapping)
{
    mcpu_buf items = mcpu_buf_make(&cv->doc->allocator);

    for (size_t i = 0; i < mcps_count(mapping); i++)
        MCPU_PUSH(&items, mcps__ref, mcps_at(mapping, i));
    return mcps__take_array(cv->doc, &items);
}

static void push_at_path(mcpl_converter *cv, mcpu_buf *members, mcps_str path,
                         const mcps_value *value)
{
    size_t dot = mcpu_find_any(path, ".");

    if (value && dot != MCPU_NOT_FOUND) {
        mcpu_buf inner = mcpu_buf_make(&cv->doc->allocator);

        push_at_path(cv, &inner, mcpu_from(path, dot + 1), value);
        value = mcps__take_object(cv->doc, &inner);
    }
    push_member(cv, members, mcpu_slice(path, 0, dot), value);
}

static const mcps_value *lay_out_file(mcpl_converter *cv, file *f)
{
    mcpu_buf members = mcpu_buf_make(&cv->doc->allocator);
    const mcps_value *servers = mcpl_named_map(cv, &f->servers);
    const mcps_value *inputs = mcpl_named_map(cv, &f->inputs);

    for (const mcps__key *key = cv->to->root_keys; key && key->name; key++) {
        mcps_str quoted = mcps_cstr(key->example);
        mcps_str text = mcpu_slice(quoted, 1, quoted.size - 1);

        if (key->type == MCPS__TYPE_STRING)
            push_member(cv, &members, mcps_cstr(key->name),
                        mcps__new_scalar(cv->doc, MCPS_STRING, text));
    }
    if (inputs)
        push_member(cv, &members, mcps_cstr("inputs"), values_of(cv, inputs));
    push_at_path(cv, &members, mcps_cstr(cv->to->off_list), mcpl_named_list(cv, &f->listed_off));
    if (cv->to->lists_servers)
        servers = values_of(cv, servers);
    push_member(cv, &members, mcps_cstr(cv->to->root_key), servers ? servers : &mcps__empty_object);
    return mcps__take_object(cv->doc, &members);
}

static int by_place(const void *a, const void *b)
{
    const mcpl_diagnostic *left = a;
    const mcpl_diagnostic *right = b;
    int order = mcpu_order(left->offset, right->offset);

    return order ? order : mcpu_order(left->sequence, right->sequence);
}

/* Unlike mcpl_settle(), this keeps a line that several servers merge in once for each. */
static void place_losses(mcpl_report *losses, mcps_str text)
{
    mcps__locator locator = mcps__locator_make(text);

    mcpu_buf_sort(&losses->diagnostics, sizeof(mcpl_diagnostic), by_place);
    for (size_t i = 0; i < mcpl_report_count(losses); i++)
        mcpl_report_at(losses, i)->position =
            mcps__locate(&locator, mcpl_report_at(losses, i)->offset);
}

bool mcpl_converter_start(mcpl_converter *cv, mcpl_report *losses, mcpl_linter *linter,
                          mcps_config *config, const mcps__dialect *to)
{
    mcpu_buf empty = mcpu_buf_make(&linter->allocator);

    *losses = (mcpl_report){mcps__doc_new(&linter->allocator), "", .diagnostics = empty};
    *cv = (mcpl_converter){.run = {.linter = linter,
                                   .report = losses,
                                   .path = "",
                                   .doc = config->doc,
                                   .config = config,
                                   .dialect = config->dialect,
                                   .client = config->dialect->client,
                                   .scratch = empty},
                           .from = config->dialect,
                           .to = to,
                           .doc = losses->strings,
                           .drafts = empty,
                           .secrets = empty,
                           .secret_places = mcps__trie_make(&linter->allocator)};
    return losses->strings != NULL;
}

const mcps_value *mcpl_convert_servers(mcpl_converter *cv)
{
    const mcps_config *config = cv->run.config;
    file f = {mcpl_named_make(cv), mcpl_named_make(cv), mcpl_named_make(cv)};

    for (size_t i = 0; i < config->count && cv->bytes <= MCPS_MAX_CONFIG_BYTES; i++)
        convert_server(cv, &f, &config->servers[i]);
    report_file(cv, &f);
    return lay_out_file(cv, &f);
}

mcps_status mcpl_converter_finish(mcpl_converter *cv)
{
    mcps__doc_absorb(cv->doc, &cv->run.scratch);
    mcps__doc_absorb(cv->doc, &cv->drafts);
    mcps__doc_absorb(cv->doc, &cv->secrets);
    mcps__doc_absorb(cv->doc, &cv->secret_places.nodes);
    if (cv->doc->out_of_memory || cv->run.report->diagnostics.status != MCPS_OK)
        return MCPS_ERR_NOMEM;
    if (cv->bytes > MCPS_MAX_CONFIG_BYTES)
        return MCPS_ERR_LIMIT;
    place_losses(cv->run.report, cv->run.doc->text);
    return MCPS_OK;
}

mcps_status mcpl_convert(mcpu_buf *out, mcpl_report *losses, mcpl_linter *linter,
                         mcps_config *config, const mcps__dialect *to)
{
    mcpl_converter cv;

    if (!mcpl_converter_start(&cv, losses, linter, config, to))
        return MCPS_ERR_NOMEM;

    const mcps_value *root = mcpl_convert_servers(&cv);
    mcps_status status = mcpl_converter_finish(&cv);
    if (status == MCPS_OK)
        mcpl_emit_file(out, root, to->syntax);
    return status;
}
