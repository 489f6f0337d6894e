/* Windsurf. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {URL("serverUrl", REQUIRED)},
    {URL("url", ALIAS)},
    {HEADERS("headers")},
    {SWITCH("disabled", UNCONFIRMED, DISABLED)},
    {TEXTS("disabledTools", PUBLIC | UNCONFIRMED, EXCLUDE)},
    {0},
};

static const mcps__location places[] = {
    {"windsurf/mcp_config.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"~/.codeium/windsurf*/mcp_config.json"},
    {"~/.codeium/mcp_config.json"},
    {0},
};

const mcps__dialect mcps__windsurf = {
    .name = "windsurf",
    .client = "Windsurf",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".codeium/windsurf/mcp_config.json",
    .places = places,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .comments_unconfirmed = true,
    .faults_unconfirmed = true,
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_ENV | MCPS__FORM_FILE, 0, IN_ADDRESS_AND_COMMAND, "${env:", "}",
                  VANISHES, .unset_is_empty = true},
    .on_invalid = LOSES("cannot use the entry as written"),
};
