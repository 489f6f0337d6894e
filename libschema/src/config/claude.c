/* Claude Code 2.1, and Claude Desktop. */
#include "config/table.h"

static const mcps__key oauth[] = {
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {PORT("callbackPort")},
    {TEXT("authServerMetadataUrl", 0, NONE)},
    {KEY("scopes", STRING, PUBLIC, "\"read write\"", OAUTH_SCOPES)},
    {0},
};

static const mcps__key code[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(UNCONFIRMED)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {TEXT("headersHelper", HTTP, HEADERS_HELPER)},
    {SECTION("oauth", HTTP, OAUTH, oauth)},
    {KEY("timeout", NUMBER, PUBLIC | MILLISECONDS, "60000", TIMEOUT), .least = 1000,
     .low_effect = "ignores it"},
    {KEY("request_timeout_ms", NUMBER, PUBLIC | MILLISECONDS | UNCONFIRMED, "60000", NONE)},
    {SWITCH("alwaysLoad", 0, NONE)},
    {0},
};

const mcps__dialect mcps__claude_code = {
    .name = "claude-code",
    .client = "Claude Code",
    .root_key = "mcpServers",
    .keys = code,
    .file = ".mcp.json",
    .syntax = MCPS__SYNTAX_JSON,
    .traits = MCPS__TAKES_BOM,
    .projects_key = "projects",
    .off_list = "disabledMcpServers",
    .transport_words = {"stdio", "http streamable-http", "sse", "ws"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .other_schemes = "ws wss",
    .variables = {MCPS__FORM_BRACED | MCPS__FORM_DEFAULT, 0, IN_ADDRESS_AND_COMMAND, "${", "}",
                  STAYS, "CLAUDE_PROJECT_DIR"},
    .reserved_names = "workspace,claude-in-chrome,computer-use,Claude Preview,Claude Browser",
    .on_invalid = "skips the server",
};

static const mcps__key desktop[] = {
    {COMMAND("command")}, {ARGS(0)}, {ENV("env")}, {CWD(UNCONFIRMED)}, {0},
};

const mcps__dialect mcps__claude_desktop = {
    .name = "claude-desktop",
    .client = "Claude Desktop",
    .root_key = "mcpServers",
    .keys = desktop,
    .file = "claude_desktop_config.json",
    .syntax = MCPS__SYNTAX_JSON,
    .traits = MCPS__SHARES_FILE | MCPS__FAULTS_UNCONFIRMED,
    .transports = STDIO_ALONE,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .on_invalid = "skips the server",
};
