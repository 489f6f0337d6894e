/* Where the servers stand: the root key, the entries under it, and names that clash. */
#include "rules/rules.h"

#include "base/error.h"
#include "base/trie.h"
#include "recognise.h"
#include "tool/tool.h"

enum { ROOT_KEY, SERVER_ENTRY, MISPLACED_SERVER, DUPLICATE_KEY, NAME_COLLISION };

static const mcpl_rule rules[] = {
    [ROOT_KEY] =
        {"root-key", MCPL_ERROR, "the servers are not in a top-level `mcp_servers` mapping",
         "Hermes reads that one key, and only if it maps names to servers. Under any other "
         "spelling, such as the `mcpServers` of most READMEs, it loads nothing and says nothing.",
         "mcpServers:\n  demo:\n    command: demo-mcp\n", MCPL_DEMO "command: demo-mcp\n"},
    [SERVER_ENTRY] = {"server-entry", MCPL_ERROR, "a server's entry is not a mapping",
                      "Hermes drops such an entry without a message.",
                      "mcp_servers:\n  demo: https://example.com/mcp\n",
                      MCPL_DEMO "url: https://example.com/mcp\n"},
    [MISPLACED_SERVER] =
        {"misplaced-server", MCPL_ERROR, "a server is indented too far or too little",
         "Inside another server, or beside `mcp_servers`, it is an unknown key, and is "
         "never started.",
         MCPL_STDIO "other:\n      command: other-mcp\n",
         MCPL_DEMO "command: demo-mcp\n  other:\n    command: other-mcp\n"},
    [DUPLICATE_KEY] =
        {"duplicate-key", MCPL_ERROR, "a key is written twice in one mapping",
         "YAML loaders keep the last value and silently discard the first, whole. Outside "
         "the MCP settings this is a note.",
         MCPL_STDIO "args: [--read-only]\n    args: [--verbose]\n",
         MCPL_STDIO "args: [--read-only, --verbose]\n"},
    [NAME_COLLISION] =
        {"server-name-collision", MCPL_ERROR, "two servers get the same tool prefix",
         "Tools are registered as `mcp__<server>__<tool>`, with `_` for every character "
         "that is not a letter or a digit. A name that both servers offer goes to "
         "whichever connects first.",
         "mcp_servers:\n  my-db: {command: db-mcp}\n  my_db: {command: old-db-mcp}\n",
         "mcp_servers:\n  my-db: {command: db-mcp}\n  old-db: {command: old-db-mcp}\n"},
};

static void report_wrong_root(mcpl_run *run, const mcpl_setting *setting)
{
    const char *root_key = run->config->dialect->root_key;

    mcpl_report_on(run, &rules[ROOT_KEY], setting,
                   "is not read for servers; %s loads them only from a top-level `%s`", run->client,
                   root_key);
    mcpl_point_at(run, setting->key);
    if (run->config->section.written)
        mcpl_hint(run, "move these servers under `%s`", root_key);
    else
        mcpl_hint(run, "write `%s:`%s", root_key,
                  setting->parent->parent ? " at the start of the line" : "");
}

static bool has_only_server_keys(const mcpl_run *run, const mcps_value *entry)
{
    for (size_t i = 0; i < mcps_count(entry); i++)
        if (!mcps__key_named(run->config->dialect->keys, mcps_text(mcps_key_at(entry, i))))
            return false;
    return mcpl_is_server_like(entry);
}

static void report_misplaced(mcpl_run *run, const mcpl_setting *setting, const char *how,
                             const char *hint)
{
    mcpl_report_on(run, &rules[MISPLACED_SERVER], setting,
                   "looks like a server %s; %s never starts it", how, run->client);
    mcpl_hint(run, "%s", hint);
}

static void check_root_keys(mcpl_run *run)
{
    const mcps_config *config = run->config;
    bool follows_servers = false;

    for (size_t i = 0; mcps__is_object(config->root.written) && i < config->root.written->size;
         i++) {
        mcpl_setting top = mcps__setting_at(&config->root, i);
        bool is_ours = mcpl_is_hermes_section(top.key);
        bool is_mcp = mcps__string_is(top.key, "mcp");

        if (config->section.written && i == config->section.index) {
            follows_servers = true;
            continue;
        }
        follows_servers = follows_servers && !is_ours && has_only_server_keys(run, top.written) &&
                          !mcps__starts(mcps_text(top.key), "x-");
        if (mcpl_is_mistaken_root(top.key, top.written))
            report_wrong_root(run, &top);
        else if (follows_servers)
            report_misplaced(run, &top, "that is not indented", "indent it under the root key");
        for (size_t j = 0; is_ours && mcps__is_object(top.written) && j < top.written->size; j++) {
            mcpl_setting inner = mcps__setting_at(&top, j);

            if ((is_mcp && mcps__string_is(inner.key, "servers")) ||
                (mcps__in(mcps_text(inner.key), "mcp_servers mcpServers") &&
                 mcps__is_object(inner.written)))
                report_wrong_root(run, &inner);
        }
    }
}

static bool is_wrapper(const mcpl_setting *entry)
{
    return !mcpl_is_server_like(entry->written) &&
           mcpl_is_server_like(mcps_at(entry->written, 0)) &&
           mcps__in(mcps_text(entry->key), "mcpServers mcp_servers servers");
}

static bool is_stray_option(const mcpl_run *run, const mcpl_setting *entry)
{
    return !mcpl_is_server_like(entry->written) && !mcps_get(entry->written, "enabled") &&
           mcps__key_named(run->config->dialect->keys, mcps_text(entry->key));
}

bool mcpl_is_misplaced_entry(const mcpl_run *run, const mcpl_setting *entry)
{
    return is_wrapper(entry) || is_stray_option(run, entry);
}

static void check_entry(mcpl_run *run, const mcpl_setting *entry)
{
    mcps_str text = mcps_text(entry->written);

    if (is_wrapper(entry)) {
        mcpl_report_on(run, &rules[ROOT_KEY], entry,
                       "is a second root key; %s takes it for one server with no command",
                       run->client);
        mcpl_hint(run, "remove this line, and indent the servers under it one level less");
    } else if (is_stray_option(run, entry)) {
        mcpl_report_on(
            run, &rules[SERVER_ENTRY], entry,
            "is a server's option, where a server's name belongs; %s applies it to no server",
            run->client);
        mcpl_point_at(run, entry->key);
        mcpl_hint(run, "indent it under the name of a server");
    } else if (!mcps__is_object(entry->written)) {
        mcpl_report_on(run, &rules[SERVER_ENTRY], entry,
                       "is %s, and must be a mapping; %s silently drops the server",
                       mcpl_kind_name(entry->written), run->client);
        if (mcps__starts_nocase(text, "http"))
            mcpl_hint(run, "put the address under `url:`, indented on the next line");
        else
            mcpl_hint(run, "indent `command:` or `url:` under the name");
    }
}

static void check_section(mcpl_run *run)
{
    const mcpl_setting *section = &run->config->section;

    if (mcps__is_object(section->written)) {
        for (size_t i = 0; i < section->written->size; i++) {
            mcpl_setting entry = mcps__setting_at(section, i);

            check_entry(run, &entry);
        }
    } else if (mcps__is_truthy(section->written)) {
        mcpl_report_on(run, &rules[ROOT_KEY], section,
                       "is %s, and must be a mapping; %s loads no servers",
                       mcpl_kind_name(section->written), run->client);
        mcpl_hint(run,
                  "make each server's name a key, with `command:` or `url:` indented under it");
    }
}

static void check_prefixes(mcpl_run *run)
{
    mcps__trie prefixes = mcps__trie_make(&run->linter->allocator);
    mcps__buf prefix = mcps__buf_make(&run->linter->allocator);
    const mcps_server *server;

    for (size_t i = 0; (server = mcps_config_server(run->config, i)) != NULL; i++) {
        if (!mcps__server_is_enabled(server))
            continue;
        prefix.size = 0;
        mcps__put_name_part(&prefix, mcps_server_name(server));

        const mcps_server *first =
            mcps_config_server(run->config, mcps__trie_get(&prefixes, mcps__buf_text(&prefix)));
        if (!first) {
            mcps__trie_set(&prefixes, mcps__buf_text(&prefix), i);
            continue;
        }
        mcpl_report_on(run, &rules[NAME_COLLISION], &server->entry,
                       "gets the same tool prefix as `%s`, `mcp__%s__`; %s gives a shared tool "
                       "name to whichever connects first",
                       mcpl_show(run, mcps_server_name(first)),
                       mcpl_show(run, mcps__buf_text(&prefix)), run->client);
        mcpl_hint(run, "rename one of the two, so that they differ in an ASCII letter or a digit");
    }
    mcps__doc_absorb(run->report->strings, &prefix);
    mcps__doc_absorb(run->report->strings, &prefixes.nodes);
}

typedef struct repeat {
    const mcps_value *kept_key;
    const mcps_value *lost_key;
    size_t lost_line;
    bool reported;
} repeat;

static int by_lost_key(const void *a, const void *b)
{
    return mcps__order((uintptr_t)((const repeat *)a)->lost_key->span.data,
                       (uintptr_t)((const repeat *)b)->lost_key->span.data);
}

static int by_kept_key(const void *a, const void *b)
{
    return mcps__order((uintptr_t)((const repeat *)a)->kept_key,
                       (uintptr_t)((const repeat *)b)->kept_key);
}

static repeat *repeat_ending_at(const mcps__buf *repeats, const mcps_value *key)
{
    repeat *found =
        mcps__buf_search(repeats, &(repeat){.kept_key = key}, sizeof(repeat), by_kept_key);

    return found && !found->reported ? found : NULL;
}

static void report_repeats(mcpl_run *run, const mcps__buf *repeats, const mcpl_setting *setting,
                           mcpl_severity severity)
{
    bool is_section = setting == &run->config->section;

    for (repeat *r = repeat_ending_at(repeats, setting->key); r;
         r = repeat_ending_at(repeats, r->lost_key)) {
        r->reported = true;
        mcpl_report_on(run, &rules[DUPLICATE_KEY], setting,
                       "is a duplicate of the key at line %zu; %s discards %s", r->lost_line,
                       run->client, is_section ? "the servers of the first" : "the first value");
        mcpl_point_at(run, r->kept_key);
        mcpl_demote(run, severity);
        mcpl_hint(run, "merge the two into one, or remove or rename one");
    }
    for (size_t i = 0; i < mcps_count(setting->written); i++) {
        mcpl_setting child = mcps__setting_at(setting, i);

        report_repeats(run, repeats, &child, severity);
    }
}

static void check_duplicates(mcpl_run *run)
{
    mcps__buf repeats = mcps__buf_make(&run->linter->allocator);
    mcps__locator locator = mcps__locator_make(run->doc->text);
    repeat found = {0};

    for (size_t i = 0; mcps_doc_duplicate(run->doc, i, &found.lost_key, &found.kept_key); i++)
        MCPS__PUSH(&repeats, repeat, found);
    mcps__buf_sort(&repeats, sizeof(repeat), by_lost_key);
    for (size_t i = 0; i < MCPS__LENGTH(&repeats, repeat); i++) {
        repeat *r = &MCPS__ITEMS(&repeats, repeat)[i];

        r->lost_line = mcps__locate(&locator, mcps__offset(run->doc, r->lost_key)).line;
    }
    mcps__buf_sort(&repeats, sizeof(repeat), by_kept_key);
    if (repeats.size && run->config->section.written) {
        report_repeats(run, &repeats, &run->config->section, MCPL_ERROR);
        report_repeats(run, &repeats, &run->config->root, MCPL_NOTE);
    }
    mcps__doc_absorb(run->report->strings, &repeats);
}

static void check_config(mcpl_run *run)
{
    check_root_keys(run);
    check_section(run);
    check_prefixes(run);
    check_duplicates(run);
}

static void check_server(mcpl_run *run, const mcpl_setting *entry)
{
    for (size_t i = 0; i < entry->written->size; i++) {
        mcpl_setting option = mcps__setting_at(entry, i);

        if (!option.spec && mcpl_is_server_like(option.written))
            report_misplaced(run, &option,
                             "indented one level too deep, and is not a server option",
                             "line it up with the other servers' names");
    }
}

const mcpl_family mcpl_layout_rules = {rules, MCPS__COUNT(rules), .check_config = check_config,
                                       .check_server = check_server};
