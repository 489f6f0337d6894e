/* Factory's Droid, from its docs. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {TEXT("clientSecret", SECRET, OAUTH_CLIENT_SECRET)},
    {TEXTS("scopes", PUBLIC, OAUTH_SCOPES)},
    {PORT("callbackPort"), .least = 1},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SECTION("oauth", HTTP | MCPS__KEY_OPEN | MCPS__KEY_OR_FALSE, OAUTH, oauth)},
    {SWITCH("disabled", 0, DISABLED)},
    {TEXTS("enabledTools", PUBLIC, INCLUDE)},
    {TEXTS("disabledTools", PUBLIC, EXCLUDE)},
    {KEY("timeoutMs", NUMBER, PUBLIC | MILLISECONDS, "60000", TIMEOUT)},
    {KEY("timeout", NUMBER, PUBLIC | MILLISECONDS | ALIAS | UNCONFIRMED, "60000", TIMEOUT)},
    {0},
};

static const mcps__location places[] = {
    {".factory/mcp.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"~/.factory/mcp.json"},
    {0},
};

const mcps__dialect mcps__factory = {
    .name = "factory",
    .client = "Factory",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".factory/mcp.json",
    .places = places,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .project_folders = ".factory",
    .transport_words = {"stdio", "http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .variables = {MCPS__FORM_BRACED | MCPS__FORM_DEFAULT, 0, IN_ADDRESS_AND_COMMAND, "${", "}",
                  STAYS},
    .comments_unconfirmed = true,
    .faults_unconfirmed = true,
    .on_invalid = LOSES("cannot use the entry as written"),
};
