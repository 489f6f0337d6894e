/* Cline. */
#include "dialects/table.h"

#define CLI(effect)                                                                                \
    {                                                                                              \
        MCPS__##effect, .only_in = "Cline CLI"                                                     \
    }
#define EXTENSION                                                                                  \
    {                                                                                              \
        MCPS__FILE_REFUSED, .only_in = "Cline's VS Code extension"                                 \
    }

static const mcps__key transport[] = {
    {TYPE(REQUIRED)},       {COMMAND("command")}, {ARGS(0)}, {ENV("env")}, {CWD(NOT_EMPTY)},
    {URL("url", REQUIRED)}, {HEADERS("headers")}, {0},
};

static const mcps__key oauth_client[] = {
    {TEXT("clientId", REQUIRED | NOT_EMPTY, OAUTH_CLIENT_ID)},
    {TEXT("clientSecret", SECRET | NOT_EMPTY, OAUTH_CLIENT_SECRET)},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(NOT_EMPTY)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {CHOICE("transportType", ALIAS, TRANSPORT, "stdio sse http streamableHttp")},
    {SECTION("transport", ALIAS, NONE, transport), .on_wrong = IGNORES(NULL)},
    {TEXTS("autoApprove", PUBLIC, APPROVED_TOOLS), .on_wrong = EXTENSION},
    {SWITCH("disabled", 0, DISABLED)},
    {KEY("timeout", NUMBER, PUBLIC | MCPS__KEY_CLAMPED, "60", TIMEOUT), .least = 1, .most = 3600,
     .on_wrong = CLI(SETTING_IGNORED)},
    {SWITCH("remoteConfigured", 0, NONE), .on_wrong = EXTENSION},
    {SECTION("oauthClient", 0, NONE, oauth_client)},
    {KEY("oauth", MAP, 0, NULL, NONE)},
    {KEY("metadata", MAP, 0, NULL, NONE)},
    {0},
};

static const mcps__location places[] = {
    {"cline_mcp_settings.json"},
    {".cline/mcp.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"$CLINE_MCP_SETTINGS_PATH|$CLINE_DATA_DIR/settings/cline_mcp_settings.json|"
     "$CLINE_DIR/data/settings/cline_mcp_settings.json|"
     "~/.cline/data/settings/cline_mcp_settings.json"},
    IN_EDITORS("*", "globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
    {0},
};

const mcps__dialect mcps__cline = {
    .name = "cline",
    .client = "Cline",
    .root_key = "mcpServers",
    .keys = server,
    .file = "cline_mcp_settings.json",
    .places = places,
    .user_places = user_places,
    .project_folders = ".cline",
    .syntax = MCPS__SYNTAX_JSON,
    .transport_words = {"stdio", "streamableHttp", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_SSE,
    .variables = {MCPS__FORM_ENV, 0, 0, "${env:", "}", STAYS, .missing_in = "Cline CLI"},
    .evidence = MCPS__OBSERVED,
    .refuses_bom = true,
    .rejects_null = true,
    .validates_address = true,
    .keeps_tilde = IN_PATHS,
    .on_invalid = REFUSES("loads no server at all"),
    .defaults = "timeout=60",
};
