/* GitHub Copilot CLI 1.0, from the schema that it ships. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {TEXTS("tools", PUBLIC, INCLUDE)},
    {TEXTS("excludeTools", PUBLIC, EXCLUDE)},
    {KEY("timeout", INTEGER, PUBLIC | MILLISECONDS | ABOVE_LEAST, "60000", TIMEOUT)},
    {TEXT("displayName", PUBLIC, NONE)},
    {CHOICE("deferTools", 0, NONE, "auto never")},
    {SWITCH("disableToolCache", 0, NONE)},
    {SWITCH("disableSecretMasking", 0, NONE)},
    {KEY("slowConnectionThresholdMs", INTEGER, PUBLIC | ABOVE_LEAST, "5000", NONE)},
    {KEY("headersRefreshTtlMs", NUMBER, HTTP | PUBLIC, "60000", NONE)},
    {TEXT("oauthClientId", HTTP, OAUTH_CLIENT_ID)},
    {TEXTS("oauthScopes", HTTP | PUBLIC, OAUTH_SCOPES), .needs = "oauthClientId"},
    {SWITCH("oauthPublicClient", HTTP, NONE)},
    {CHOICE("oauthGrantType", HTTP, NONE, "authorization_code client_credentials")},
    {ANYTHING("events", PUBLIC)},
    {ANYTHING("notifications", PUBLIC)},
    {KEY("auth", MAP, MCPS__KEY_OR_FALSE | MCPS__KEY_OR_TRUE, "true", NONE)},
    {KEY("oidc", MAP, MCPS__KEY_OR_FALSE | MCPS__KEY_OR_TRUE, "true", NONE)},
    {CHOICE("filterMapping", MCPS__KEY_OR_MAP, NONE, "none markdown hidden_characters")},
    {0},
};

static const mcps__location places[] = {
    {".copilot/mcp-config.json"},
    /* People kept other clients' files there before Copilot CLI read the place. */
    {".github/mcp.json", .sign = "\"mcpServers\""},
    {".mcp.json", .neighbour = ".github/plugin/plugin.json"},
    {".mcp.json", .neighbour = "plugin.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"$COPILOT_HOME/mcp-config.json|~/.copilot/mcp-config.json"},
    {0},
};

const mcps__dialect mcps__copilot_cli = {
    .name = "copilot-cli",
    .client = "Copilot CLI",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".copilot/mcp-config.json",
    .places = places,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .evidence = MCPS__OBSERVED,
    .project_folders = ".github",
    .takes_flat_servers = true,
    .transport_words = {"stdio local", "http streamable-http", "sse"},
    .transports = ALL_TRANSPORTS,
    .filters.star_is_every_tool = true,
    .variables = {SHELL_FORMS, 0, IN_PATHS | IN(ENV) | IN(HEADERS), "${", "}", STAYS,
                  .withheld = "GITHUB_TOKEN ANTHROPIC_API_KEY"},
    .read_flags = JSONC,
    .takes_bom = true,
    .rejects_null = true,
    .expands_home = IN(CWD),
    .keeps_tilde = IN(COMMAND) | IN(ARGS),
    .on_invalid = LOSES("skips the server"),
};
