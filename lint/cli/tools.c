/* mcp-lint tools */
#include "cli.h"

#include "printable.h"
#include "suggest.h"
#include "tool/tool.h"
#include "write/json_write.h"

typedef struct filter {
    const char *origin[2]; /* how messages name its include and its exclude */
    const mcps_value *include;
    const mcps_value *exclude;
} filter;

typedef struct tool {
    mcps_str name;
    mcps_str server;
    size_t size;
    size_t slot; /* among the registered names, or MCPS__NOT_FOUND if a filter dropped it */
} tool;

typedef struct lister {
    cli *c;
    cli_dump input;
    mcps_doc *strings;
    mcps_config *config;
    mcps_trust trust;
    filter filters[2]; /* the config's and the command line's; a tool must pass both */
    mcps_names *names;
    mcps__buf tools; /* of tool */
} lister;

static const mcps_value *option_list(lister *l, cli_option option)
{
    mcps__buf items = mcps__buf_make(NULL);
    size_t cursor = 0;

    for (const char *pattern; (pattern = cli_next(l->c, option, &cursor)) != NULL;)
        MCPS__PUSH(&items, mcps__ref, mcps__new_literal(l->strings, pattern));

    const mcps_value *list = mcps__new_array(l->strings, MCPS__ITEMS(&items, mcps__ref),
                                             MCPS__LENGTH(&items, mcps__ref));
    mcps__doc_absorb(l->strings, &items);
    return list;
}

static bool use_config(lister *l)
{
    const mcps_server *server;

    if (!cli_find_server(l->c, &l->config, &server))
        return false;
    if (server) {
        l->trust = mcps_trust_of(mcps_server_get(server, MCPS_FIELD_TRUST));
        l->filters[0] = (filter){{"tools.include", "tools.exclude"},
                                 mcps_server_get(server, MCPS_FIELD_INCLUDE),
                                 mcps_server_get(server, MCPS_FIELD_EXCLUDE)};
    }
    return true;
}

/* In a dump of several servers --server picks one; in a dump of one it gives that its name. */
static bool picks_by_key(lister *l, const char *name, bool *picks)
{
    const mcps_dump *dump = l->input.dump;
    bool found = false;

    *picks = false;
    for (size_t i = 0; name && i < mcps_dump_count(dump); i++) {
        *picks |= !mcps__same(mcps_dump_server(dump, i), mcps_dump_server(dump, 0));
        found |= mcps__is(mcps_dump_server(dump, i), name);
    }
    if (*picks && !found)
        cli_say(l->c, CLI_CANNOT_RUN, "mcp-lint: %s holds several servers, and none is `%s`",
                l->input.path, name);
    return !*picks || found;
}

static mcps_str server_of(const lister *l, size_t index)
{
    mcps_str key = mcps_dump_server(l->input.dump, index);
    mcps_str file = mcps_cstr(l->input.path);

    if (cli_value(l->c, CLI_SERVER))
        return mcps_cstr(cli_value(l->c, CLI_SERVER));
    if (key.size)
        return key;
    file = mcps__from(file, mcps__find_last(file, "/") + 1);
    return mcps__is(file, "-") ? mcps_cstr("server")
                               : mcps__slice(file, 0, mcps__find_last(file, "."));
}

static mcps_status collect(lister *l, bool picks)
{
    mcps__buf compact = mcps__buf_make(NULL);
    mcps_status status = mcps_names_new(&l->names, NULL);
    size_t kept = 0;

    for (size_t i = 0; status == MCPS_OK && i < mcps_dump_count(l->input.dump); i++) {
        mcps_str server = server_of(l, i);
        bool wanted = !picks || mcps__same(server, mcps_dump_server(l->input.dump, i));
        mcps_doc *doc = wanted ? cli_dump_tool(l->c, &l->input, i) : NULL;

        if (!doc)
            continue;
        compact.size = 0;
        mcps__put_json(&compact, doc->root, NULL);

        tool found = {mcps__copy(l->strings, mcps_text(mcps_tool_name(doc->root))), server,
                      compact.size, MCPS__NOT_FOUND};
        if (mcps_filter_keeps(l->filters[0].include, l->filters[0].exclude, found.name) &&
            mcps_filter_keeps(l->filters[1].include, l->filters[1].exclude, found.name)) {
            found.slot = kept++;
            status = mcps_names_add(l->names, server, found.name,
                                    mcps_tool_is_read_only(doc->root) ? MCPS_TOOL_READ_ONLY : 0);
        }
        MCPS__PUSH(&l->tools, tool, found);
        mcps_doc_release(doc);
    }
    mcps__doc_absorb(l->strings, &compact);
    if (status != MCPS_OK || l->strings->out_of_memory || l->tools.status != MCPS_OK)
        return MCPS_ERR_NOMEM;
    return mcps_names_settle(l->names);
}

static void warn_of_idle_patterns(lister *l, const char *origin, const mcps_value *setting)
{
    const tool *tools = MCPS__ITEMS(&l->tools, tool);
    size_t count = MCPS__LENGTH(&l->tools, tool);

    for (size_t i = 0; i < mcps__filter_count(setting); i++) {
        const mcps_value *entry = mcps__filter_entry(setting, i);
        /* An entry that came from a variable is named by its reference, never by its value. */
        mcps_str shown = entry->flags & MCPS__REBUILT ? entry->span : mcps__python_text(entry);
        mcpl_suggestion suggestion = mcpl_suggest(shown);
        size_t t = 0;

        while (t < count && !mcps__filter_entry_matches(entry, tools[t].name))
            t++;
        if (t < count)
            continue;
        for (t = 0; t < count; t++)
            mcpl_consider(&suggestion, tools[t].name);
        cli_say(l->c, CLI_CLEAN, "mcp-lint: warning: %s `%.*s` matches no tool%s%.*s%s", origin,
                (int)shown.size, shown.data, suggestion.best.size ? "; did you mean `" : "",
                (int)suggestion.best.size, suggestion.best.data, suggestion.best.size ? "`?" : "");
    }
}

static void warn_of_filter(lister *l, const filter *f)
{
    warn_of_idle_patterns(l, f->origin[0], f->include);
    warn_of_idle_patterns(l, f->origin[1], f->exclude);
    if (mcps__filter_count(f->include) && mcps__filter_count(f->exclude))
        cli_say(l->c, CLI_CLEAN, "mcp-lint: warning: %s is ignored beside %s", f->origin[1],
                f->origin[0]);
}

static void warn_of_name(lister *l, const tool *t)
{
    enum { COMMON_NAME_LIMIT = 64 };
    const char *registered = mcps_names_get(l->names, t->slot);
    mcps_name_outcome outcome = mcps_names_outcome(l->names, t->slot);
    const char *problem = NULL;

    if (outcome == MCPS_NAME_REPEATED)
        problem = "is listed more than once; the first is kept";
    else if (outcome != MCPS_NAME_REGISTERED)
        problem = "is skipped, because its registered name collides with another tool's";
    else if (strlen(registered) > COMMON_NAME_LIMIT)
        problem = "has a registered name of more than 64 characters, which many providers refuse";
    else if (mcps__in(t->name, "list_resources read_resource list_prompts get_prompt"))
        problem = "collides with the tool that the client makes if the server offers resources or "
                  "prompts";
    if (problem)
        cli_say(l->c, CLI_CLEAN, "mcp-lint: warning: `%.*s` %s (%s)", (int)t->name.size,
                t->name.data, problem, registered);
}

/* NULL for a tool that the client would skip. */
static const char *registered_name(const lister *l, const tool *t)
{
    return mcps_names_outcome(l->names, t->slot) == MCPS_NAME_REGISTERED
               ? mcps_names_get(l->names, t->slot)
               : NULL;
}

static bool is_listed(const lister *l, const tool *t)
{
    return t->slot != MCPS__NOT_FOUND &&
           mcps_names_outcome(l->names, t->slot) != MCPS_NAME_REPEATED;
}

static void print_json(lister *l)
{
    mcpl_json_list list = mcpl_json_list_open(&l->c->out, "{\"tools\": [");

    for (size_t i = 0; i < MCPS__LENGTH(&l->tools, tool); i++) {
        const tool *t = &MCPS__ITEMS(&l->tools, tool)[i];
        bool read_only = mcps_names_is_read_only(l->names, t->slot);

        if (is_listed(l, t))
            mcpl_json_list_take(
                &list, json_pack("{s:o,s:s?,s:b,s:b,s:I,s:o}", "name", mcpl_json_text(t->name),
                                 "registered_name", registered_name(l, t), "read_only", read_only,
                                 "needs_approval", mcps_needs_approval(l->trust, read_only), "size",
                                 (json_int_t)t->size, "server", mcpl_json_text(t->server)));
    }
    mcpl_json_list_close(&list, "]}");
}

static void put_cell(mcps__buf *out, mcps_str text, size_t width)
{
    size_t used = mcpl_put_printable(out, text);

    mcps__put_repeated(out, ' ', (used < width ? width - used : 0) + 2);
}

static size_t wider(size_t width, size_t size)
{
    enum { WIDEST_COLUMN = 80 };

    return size > width && size <= WIDEST_COLUMN ? size : width;
}

static void print_text(lister *l)
{
    const tool *tools = MCPS__ITEMS(&l->tools, tool);
    size_t count = MCPS__LENGTH(&l->tools, tool);
    mcps__buf *out = &l->c->out;
    size_t name_width = strlen("TOOL");
    size_t registered_width = strlen("REGISTERED AS");
    size_t listed = 0;
    size_t bytes = 0;

    for (size_t i = 0; i < count; i++) {
        if (is_listed(l, &tools[i])) {
            name_width = wider(name_width, tools[i].name.size);
            registered_width =
                wider(registered_width, mcps_cstr(registered_name(l, &tools[i])).size);
        }
    }
    mcps__putf(out, "%-*s  %-*s  %-9s  %-12s  %6s\n", (int)name_width, "TOOL",
               (int)registered_width, "REGISTERED AS", "ACCESS", "APPROVAL", "BYTES");
    for (size_t i = 0; i < count; i++) {
        const char *registered = registered_name(l, &tools[i]);
        bool read_only = mcps_names_is_read_only(l->names, tools[i].slot);
        const char *approval = mcps_needs_approval(l->trust, read_only) ? "needed"
                               : l->config || read_only                 ? "no"
                                                                        : "if untrusted";

        if (!is_listed(l, &tools[i]))
            continue;
        put_cell(out, tools[i].name, name_width);
        put_cell(out, mcps_cstr(registered ? registered : "(skipped)"), registered_width);
        mcps__putf(out, "%-9s  %-12s  %6zu\n", read_only ? "read-only" : "write", approval,
                   tools[i].size);
        listed++;
        bytes += tools[i].size;
    }
    mcps__putf(out, "%zu of %zu tools kept, %zu bytes\n", listed, count, bytes);
}

static void list_tools(lister *l, bool as_json)
{
    const char *server = cli_value(l->c, CLI_SERVER);
    bool picks;

    l->filters[1] = (filter){
        {"--include", "--exclude"}, option_list(l, CLI_INCLUDE), option_list(l, CLI_EXCLUDE)};
    if (!use_config(l) || !cli_open_dump(l->c, &l->input) || !picks_by_key(l, server, &picks))
        return;
    if (collect(l, picks) != MCPS_OK) {
        cli_say_failure(l->c, CLI_CANNOT_RUN, l->input.path, MCPS_ERR_NOMEM, NULL);
        return;
    }
    for (size_t i = 0; i < MCPS__COUNT(l->filters); i++)
        warn_of_filter(l, &l->filters[i]);
    for (size_t i = 0; i < MCPS__LENGTH(&l->tools, tool); i++)
        if (MCPS__ITEMS(&l->tools, tool)[i].slot != MCPS__NOT_FOUND)
            warn_of_name(l, &MCPS__ITEMS(&l->tools, tool)[i]);
    if (as_json)
        print_json(l);
    else
        print_text(l);
}

void cli_tools(cli *c)
{
    bool as_json = cli_choice(c, CLI_FORMAT, "text json", 0) == 1;
    lister l = {c,
                {.path = cli_value(c, CLI_OPERAND)},
                mcps__doc_new(NULL),
                .trust = MCPS_TRUST_FULL,
                .tools = mcps__buf_make(NULL)};

    if (!l.strings)
        cli_say_failure(c, CLI_CANNOT_RUN, l.input.path, MCPS_ERR_NOMEM, NULL);
    else if (c->exit == CLI_CLEAN)
        list_tools(&l, as_json);
    mcps__buf_dispose(&l.tools);
    mcps_names_free(l.names);
    mcps_config_free(l.config);
    mcps_doc_release(l.strings);
    cli_close_dump(&l.input);
}
