/* Faults of a file as a whole. */
#include "rules/rules.h"

enum { SYNTAX, ENCODING, LIMIT, NOT_CHECKED, UNREADABLE_ENV, MALFORMED_TOOL };

static const mcpl_rule rules[] = {
    [SYNTAX] = {"syntax", MCPL_ERROR, "the file does not parse",
                "After one warning Hermes ignores the whole file, so every server and every other "
                "setting is lost. The usual cause is a value that starts with `*` or `@`, or holds "
                "`: `, and has no quotes.",
                MCPL_STDIO "tools:\n      exclude: [*_admin]\n",
                MCPL_STDIO "tools:\n      exclude: [\"*_admin\"]\n"},
    [ENCODING] =
        {"encoding", MCPL_ERROR, "the file is not in an encoding that its client reads",
         "Hermes reads UTF-8 alone, with or without a byte order mark. PowerShell's `>` writes "
         "UTF-16, and older Windows editors write a legacy code page. Such a config is still "
         "checked."},
    [LIMIT] = {"limit", MCPL_ERROR, "the file passes a limit on size, nesting or expansion",
               "A config may have 16 MiB and a dump 256 MiB. Values may nest 256 deep. With its "
               "aliases expanded, YAML may have 1,000,000 nodes and 64 MiB of text.",
               "mcp_servers: &all\n  demo: *all\n", MCPL_DEMO "command: demo-mcp\n"},
    [NOT_CHECKED] =
        {"not-checked", MCPL_NOTE, "the file has nothing that the linter checks",
         "Many programs have a `config.yaml`. One with no MCP root key, or one that belongs "
         "to another program, gets this note and passes, even if it does not parse.",
         "database:\n  port: 5432\n", MCPL_DEMO "command: demo-mcp\n"},
    [UNREADABLE_ENV] = {"unreadable-env-file", MCPL_WARNING,
                        "the `.env` beside a config cannot be read",
                        "The config is checked without the variables of that file."},
    [MALFORMED_TOOL] =
        {"malformed-tool", MCPL_ERROR, "an entry of a dump is not a usable tool",
         "A tool is an object with a name. Strict clients refuse the whole list over one "
         "bad entry; here the other tools are read as usual.",
         "{\"tools\": [{\"inputSchema\": {\"type\": \"object\"}}]}\n",
         "{\"tools\": [{\"name\": \"ping\", \"inputSchema\": {\"type\": \"object\"}}]}\n",
         "tools.json"},
};

void mcpl_report_read_failure(mcpl_run *run, mcps_status status, const mcps_error *error)
{
    size_t rule = status == MCPS_ERR_LIMIT      ? LIMIT
                  : status == MCPS_ERR_ENCODING ? ENCODING
                  : status == MCPS_ERR_VALUE    ? NOT_CHECKED
                                                : SYNTAX;

    if (status == MCPS_ERR_NOMEM)
        return;
    if (run->client && rule != LIMIT)
        mcpl_report_offset(run, &rules[rule], error->offset, "%s; %s ignores the whole file",
                           error->message, run->client);
    else
        mcpl_report_offset(run, &rules[rule], error->offset, "%s", error->message);
    mcpl_hint(run, "%s", error->hint);
    if (!run->doc && mcpl_report_count(run->report))
        mcpl_report_at(run->report, 0)->position = error->position;
}

void mcpl_report_unreadable_env(mcpl_run *run, const mcps_error *error)
{
    mcpl_report_offset(run, &rules[UNREADABLE_ENV], 0, "%s", error->message);
    mcpl_hint(run, "%s", error->hint);
}

void mcpl_report_not_checked(mcpl_run *run, const char *owner)
{
    if (owner) {
        mcpl_report_offset(run, &rules[NOT_CHECKED], 0,
                           "this file belongs to %s, so it was not checked", owner);
        mcpl_hint(run, "only Hermes configs and tools/list dumps are checked");
    } else {
        mcpl_report_offset(run, &rules[NOT_CHECKED], 0,
                           "no MCP servers are configured here, so nothing was checked");
        mcpl_hint(run, "Hermes reads its servers from a top-level `mcp_servers` mapping");
    }
}

void mcpl_check_encoding(mcpl_run *run)
{
    if (run->doc->encoding == MCPS__UTF8)
        return;
    mcpl_report_offset(run, &rules[ENCODING], run->doc->first_bad_byte,
                       "%s; %s reads only UTF-8, and ignores the whole file",
                       run->doc->encoding == MCPS__LATIN1 ? "this byte is not valid UTF-8"
                                                          : "the file is UTF-16",
                       run->client);
    mcpl_hint(run, "save the file as UTF-8");
}

void mcpl_report_bad_tool(mcpl_run *run, mcps_status status, const mcps_error *error)
{
    mcpl_report_offset(run, &rules[status == MCPS_ERR_LIMIT ? LIMIT : MALFORMED_TOOL],
                       error->offset, "%s", error->message);
    mcpl_hint(run, "%s", error->hint);
}

const mcpl_family mcpl_file_rules = {.rules = rules, .count = MCPS__COUNT(rules)};
