/* Cursor. */
#include "dialects/table.h"

static const mcps__key auth[] = {
    {TEXT("CLIENT_ID", 0, OAUTH_CLIENT_ID)},
    {TEXT("CLIENT_SECRET", SECRET, OAUTH_CLIENT_SECRET)},
    {TEXTS("scopes", PUBLIC, OAUTH_SCOPES)},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {TEXT("envFile", STDIO | PUBLIC, ENV_FILE)},
    {CWD(UNCONFIRMED)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SECTION("auth", HTTP, OAUTH, auth)},
    {SWITCH("disabled", UNCONFIRMED, DISABLED)},
    {0},
};

static const mcps__location places[] = {
    {".cursor/mcp.json"},
    {".mcp.json", .neighbour = ".cursor-plugin/plugin.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"~/.cursor/mcp.json"},
    {0},
};

const mcps__dialect mcps__cursor = {
    .name = "cursor",
    .client = "Cursor",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".cursor/mcp.json",
    .places = places,
    .user_places = user_places,
    .project_folders = ".cursor",
    .syntax = MCPS__SYNTAX_JSON,
    .comments_unconfirmed = true,
    .faults_unconfirmed = true,
    .transport_words = {"stdio", "http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_ENV | MCPS__FORM_WORKSPACE | MCPS__FORM_EDITOR, 0,
                  IN_ADDRESS_AND_COMMAND | IN(ENV_FILE) | IN(OAUTH_CLIENT_ID) |
                      IN(OAUTH_CLIENT_SECRET),
                  "${env:", "}", NULL},
    .on_invalid = LOSES("cannot use the entry as written"),
};
