/* GitHub Copilot for JetBrains, from GitHub's guides and its users' reports. */
#include "dialects/table.h"

static const mcps__key request[] = {
    {HEADERS("headers")},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {URL("url", REQUIRED)},
    {SECTION("requestInit", HTTP | MCPS__KEY_OPEN, NONE, request)},
    {TEXT_MAP("headers", HTTP | ALIAS | UNCONFIRMED, HEADERS)},
    {0},
};

static const mcps__location places[] = {
    {"github-copilot/intellij/mcp.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"$XDG_CONFIG_HOME/github-copilot/intellij/mcp.json", UNIX},
    {"$LOCALAPPDATA/github-copilot/intellij/mcp.json", MCPS__WINDOWS},
    {0},
};

const mcps__dialect mcps__copilot_jetbrains = {
    .name = "copilot-jetbrains",
    .client = "Copilot for JetBrains",
    .root_key = "servers",
    .keys = server,
    .file = ".config/github-copilot/intellij/mcp.json",
    .places = places,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .evidence = MCPS__REPORTED,
    .read_flags = MCPS_READ_COMMENTS,
    .transport_words = {"stdio", "http", "sse"},
    .variables.unconfirmed = MCPS__FORM_ENV | MCPS__FORM_INPUT | MCPS__FORM_WORKSPACE,
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .faults_unconfirmed = true,
    .on_invalid = LOSES("cannot use the entry as written"),
};
