/* Amazon Q Developer, from the sources of its CLI and of its IDE plugins. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {TEXT("redirectUri", 0, OAUTH_REDIRECT_URI)},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SWITCH("disabled", 0, DISABLED)},
    {KEY("timeout", INTEGER, PUBLIC | MILLISECONDS, "60000", TIMEOUT)},
    {KEY("initializationTimeout", INTEGER, PUBLIC | MILLISECONDS, "60000", CONNECT_TIMEOUT)},
    {TEXTS("oauthScopes", HTTP | PUBLIC, OAUTH_SCOPES)},
    {SECTION("oauth", HTTP, OAUTH, oauth)},
    {0},
};

static const mcps__location places[] = {
    {".amazonq/mcp.json"},
    {"amazonq/mcp.json"},
    {".amazonq/default.json", .has_other_settings = true},
    {".amazonq/cli-agents/*.json", .has_other_settings = true},
    {0},
};

static const mcps__user_place user_places[] = {
    {"~/.aws/amazonq/mcp.json"},
    {"~/.aws/amazonq/default.json", .sign = "\"mcpServers\""},
    {"~/.aws/amazonq/*agents/*.json", .sign = "\"mcpServers\""},
    {0},
};

static const mcps__grant grants[] = {
    {"allowedTools/*", "@* [*]", "@builtin*"},
    {0},
};

const mcps__dialect mcps__amazon_q = {
    .name = "amazon-q",
    .client = "Amazon Q",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".amazonq/mcp.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .project_folders = ".amazonq",
    .refuses_bom = true,
    .transport_words = {"stdio", "http"},
    .transports = NO_SSE,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_ENV, 0, IN(ENV) | IN(HEADERS), "${env:", "}", NULL},
    .on_invalid = {MCPS__FILE_REFUSED, .only_in = "Amazon Q's CLI"},
    .on_incomplete = LOSES(NULL),
};
