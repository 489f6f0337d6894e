/* Kiro, from its docs and its users' reports. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {TEXT("clientSecret", SECRET, OAUTH_CLIENT_SECRET)},
    {TEXT("redirectUri", 0, OAUTH_REDIRECT_URI)},
    {0},
};

static const mcps__key server[] = {
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SECTION("oauth", HTTP | MCPS__KEY_OPEN, OAUTH, oauth)},
    {TEXTS("oauthScopes", HTTP | PUBLIC, OAUTH_SCOPES)},
    {SWITCH("disabled", 0, DISABLED)},
    {TEXTS("autoApprove", PUBLIC, APPROVED_TOOLS)},
    {TEXTS("disabledTools", PUBLIC, EXCLUDE)},
    {0},
};

static const mcps__location places[] = {
    {".kiro/settings/mcp.json"},
    {".kiro/agents/*.json", .has_other_settings = true},
    {0},
};

static const mcps__user_place user_places[] = {
    {"~/.kiro/settings/mcp.json"},
    {"~/.kiro/agents/*.json"},
    {"$KIRO_HOME/settings/mcp.json"},
    {"$KIRO_HOME/agents/*.json", .sign = "\"mcpServers\""},
    {0},
};

static const mcps__grant grants[] = {
    {"allowedTools/*", "@* [*]", "@builtin*"},
    {0},
};

const mcps__dialect mcps__kiro = {
    .name = "kiro",
    .client = "Kiro",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".kiro/settings/mcp.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .evidence = MCPS__REPORTED,
    .syntax = MCPS__SYNTAX_JSON,
    .project_folders = ".kiro/settings",
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_BRACED | MCPS__FORM_ENV, MCPS__FORM_DEFAULT | MCPS__FORM_WORKSPACE,
                  IN_ADDRESS_AND_COMMAND, "${", "}", NULL},
    .comments_unconfirmed = true,
    .faults_unconfirmed = true,
    .on_invalid = LOSES("cannot use the entry as written"),
};
