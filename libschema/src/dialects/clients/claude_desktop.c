/* Claude Desktop. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {COMMAND("command")}, {ARGS(0)}, {ENV("env")}, {CWD(UNCONFIRMED)}, {0},
};

static const mcps__location places[] = {
    {"claude_desktop_config.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"@/Claude/claude_desktop_config.json"},
    {"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
     MCPS__WINDOWS},
    {0},
};

const mcps__dialect mcps__claude_desktop = {
    .name = "claude-desktop",
    .client = "Claude Desktop",
    .root_key = "mcpServers",
    .keys = server,
    .file = "claude_desktop_config.json",
    .places = places,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .shares_file = true,
    .faults_unconfirmed = true,
    .transports = STDIO_ALONE,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .evidence = MCPS__REPORTED,
    .refuses_bom = true,
    .keeps_tilde = IN_PATHS,
    .breaks_spaces_on_windows = true,
    .on_invalid = LOSES("skips the server"),
};
