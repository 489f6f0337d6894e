/* Windsurf. */
#include "config/table.h"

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

const mcps__dialect mcps__windsurf = {
    .name = "windsurf",
    .client = "Windsurf",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".codeium/windsurf/mcp_config.json",
    .syntax = MCPS__SYNTAX_JSON,
    .traits = MCPS__COMMENTS_UNCONFIRMED | MCPS__FAULTS_UNCONFIRMED | MCPS__UNSET_VANISHES,
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_ENV | MCPS__FORM_FILE, 0, IN_ADDRESS_AND_COMMAND, "${env:", "}",
                  VANISHES},
    .on_invalid = "cannot use the entry as written",
};
