/* Visual Studio 17.14, from its docs. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {TYPE(0)},    {COMMAND("command")},   {ARGS(0)},
    {ENV("env")}, {URL("url", REQUIRED)}, {HEADERS("headers")},
    {0},
};

static const mcps__location places[] = {
    {".vs/mcp.json"},
    {".mcp.json", .neighbour = "*.sln"},
    {".mcp.json", .neighbour = "*.slnx"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"~/.mcp.json", MCPS__WINDOWS, "\"servers\""},
    {0},
};

const mcps__dialect mcps__visual_studio = {
    .name = "visual-studio",
    .client = "Visual Studio",
    .root_key = "servers",
    .keys = server,
    .file = ".vs/mcp.json",
    .places = places,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .project_folders = ".vs",
    .transport_words = {"stdio", "http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_INPUT, MCPS__FORM_ENV, IN(ENV) | IN(HEADERS) | IN(ARGS), NULL, NULL,
                  NULL},
    .comments_unconfirmed = true,
    .faults_unconfirmed = true,
    .on_invalid = LOSES("cannot use the entry as written"),
};
