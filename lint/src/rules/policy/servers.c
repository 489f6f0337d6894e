/* Finds the addresses and command lines in each entry. The file's client may be a guess, and a
 * server that is off can be switched on, so every client's keys count, in every entry. */
#include "rules/policy/rules.h"

#include "engine/file_type.h"
#include "rules/policy/judge.h"

static void judge_address(mcpl_judge *judge, const mcpl_setting *setting)
{
    const mcps_value *value = mcpl_judged_value(judge, setting);

    if (mcps__is_string(value) && value->size)
        mcpl_judge_address(judge, setting, mcps_text(value));
}

/* True if the mapping has an address or a command. */
static bool judge_mapping(mcpl_judge *judge, const mcpl_setting *mapping)
{
    mcpl_setting args = mcps__setting_get(mapping, "args");
    bool has_any = false;

    for (size_t i = 0; mcps__is_object(mapping->written) && i < mapping->written->size; i++) {
        mcpl_setting setting = mcps__setting_at(mapping, i);
        uint64_t fields = mcps__fields_named(mcps_text(setting.key));

        if (fields & (MCPS__FIELD_BIT(MCPS_FIELD_URL) | MCPS__FIELD_BIT(MCPS_FIELD_WEBSOCKET)))
            judge_address(judge, &setting);
        else if (fields & MCPS__FIELD_BIT(MCPS_FIELD_COMMAND))
            mcpl_judge_command(judge, &setting, &args);
        else
            continue;
        has_any = true;
    }
    return has_any;
}

static void judge_entry(mcpl_judge *judge, const mcps_server *server)
{
    const mcpl_setting *entry = &server->entry;
    const mcpl_setting *helper = server->fields[MCPS_FIELD_HEADERS_HELPER];
    const mcpl_setting *proxy = server->fields[MCPS_FIELD_PROXY];
    mcpl_setting nested = mcps__setting_get(entry, "transport");
    bool is_defined = judge_mapping(judge, entry);

    is_defined |= judge_mapping(judge, &nested);
    if (helper)
        mcpl_judge_command(judge, helper, &(mcpl_setting){0});
    if (proxy && mcpu_has(mcps_text(proxy->written), ":"))
        judge_address(judge, proxy);
    for (const mcps__key *key = server->config->dialect->keys; key->name && !is_defined; key++) {
        mcpl_setting setting = mcps__setting_get(entry, key->name);

        if ((key->flags & MCPS__KEY_DEFINES) && setting.written)
            mcpl_report_unresolved(judge, &setting, MCPL_ANY_KIND,
                                   "is for a server that is defined elsewhere",
                                   "write its command or its address here");
    }
}

static bool is_root_key(mcps_str name)
{
    const mcps__dialect *dialect;

    for (size_t i = 0; (dialect = mcps__table_at(i)) != NULL; i++)
        if (mcpu_is(name, dialect->root_key))
            return true;
    return false;
}

/* Several clients may read one file, each under its own root key. */
static void judge_other_sections(mcpl_judge *judge, const mcps_config *config)
{
    for (size_t i = 0; config->section.parent && i < mcps_count(config->root.written); i++) {
        mcpl_setting section = mcps__setting_at(&config->root, i);

        if (section.written == config->section.written || !is_root_key(mcps_text(section.key)))
            continue;
        for (size_t s = 0; s < mcps_count(section.written); s++) {
            mcpl_setting entry = mcps__setting_at(&section, s);

            judge_mapping(judge, &entry);
        }
    }
}

static void judge_command_at(mcpl_judge *judge, const mcpl_setting *parent, mcps_str path)
{
    mcps_str key;

    if (!mcpu_next_word(&path, ".", &key)) {
        mcpl_judge_command(judge, parent, &(mcpl_setting){0});
        return;
    }

    mcpl_setting child = mcps__setting_get(parent, mcps__copy(judge->arena, key).data);
    if (child.written)
        judge_command_at(judge, &child, path);
}

static bool has_policy(const mcpl_run *run)
{
    return run->linter->policies && run->linter->policies->size;
}

static void check_config(mcpl_run *run)
{
    const mcpl_setting *section = &run->config->section;
    mcpl_judge judge;

    if (!has_policy(run) || !mcpl_judge_init(&judge, run))
        return;
    if (run->dialect->section_may_be_paths && mcps__is_truthy(section->written) &&
        !mcps__is_object(section->written) &&
        !mcpu_in(mcps_text(section->written), ".mcp.json ./.mcp.json"))
        mcpl_report_unresolved(&judge, section, MCPL_ANY_KIND, "leaves the servers to another file",
                               "write them here, or in the plugin's `.mcp.json`");
    judge_other_sections(&judge, run->config);
    if (run->dialect->server_command)
        judge_command_at(&judge, &run->config->root, mcps_cstr(run->dialect->server_command));
    for (size_t i = 0; (run->server = mcps_config_server(run->config, i)) != NULL; i++) {
        judge.uses_variable_values = false;
        judge_entry(&judge, run->server);
        judge.uses_variable_values = true;
        if (run->server->entry.value != run->server->entry.written)
            judge_entry(&judge, run->server);
    }
    mcpl_judge_dispose(&judge);
}

void mcpl_check_unread_config(mcpl_run *run)
{
    bool may_be_anothers = run->dialect->is_presumed && !run->linter->dialect;
    mcpl_judge judge;

    if (!has_policy(run) ||
        (may_be_anothers && run->doc && !mcpl_mentions_root_key(run->doc->text)) ||
        !mcpl_judge_init(&judge, run))
        return;
    mcpl_report_unresolved(&judge, NULL, MCPL_ANY_KIND, "the file's servers could not be read",
                           "mend the file, or `exclude` it if it is no client's");
    mcpl_judge_dispose(&judge);
}

const mcpl_family mcpl_policy_rules = {mcpl_verdicts, MCPL_VERDICT_COUNT,
                                       .check_config = check_config};
