/* Junie, from its docs. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {COMMAND("command")}, {ARGS(0)}, {ENV("env")}, {URL("url", REQUIRED)},
    {HEADERS("headers")}, {0},
};

static const mcps__location places[] = {
    {".junie/mcp/mcp.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"~/.junie/mcp/mcp.json"},
    {0},
};

const mcps__dialect mcps__junie = {
    .name = "junie",
    .client = "Junie",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".junie/mcp/mcp.json",
    .places = places,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .project_folders = ".junie/mcp",
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .comments_unconfirmed = true,
    .faults_unconfirmed = true,
    .on_invalid = LOSES("cannot use the entry as written"),
};
