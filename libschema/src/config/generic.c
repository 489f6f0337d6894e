/* An `mcpServers` mapping whose client is not known: what the clients that have one share. */
#include "config/table.h"

static const mcps__key transport[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {URL("serverUrl", ALIAS)},
    {URL("httpUrl", ALIAS | MCPS__KEY_WINS)},
    {KEY("transport", ANY, ALIAS, NULL, NONE), .children = transport},
    {TEXT("envFile", STDIO | PUBLIC, ENV_FILE)},
    {SWITCH("disabled", 0, DISABLED)},
    {TEXTS("includeTools", PUBLIC, INCLUDE)},
    {TEXTS("excludeTools", PUBLIC, EXCLUDE)},
    {TEXTS("disabledTools", PUBLIC | ALIAS, EXCLUDE)},
    {TEXTS("autoApprove", PUBLIC, APPROVED_TOOLS)},
    {TEXTS("alwaysAllow", PUBLIC | ALIAS, APPROVED_TOOLS)},
    {ANYTHING("timeout", PUBLIC)},
    {0},
};

const mcps__dialect mcps__generic = {
    .name = "generic",
    .client = "the client",
    .root_key = "mcpServers",
    .keys = server,
    .file = "mcp.json",
    .syntax = MCPS__SYNTAX_JSON,
    .read_flags = JSONC,
    .traits = MCPS__ANY_CLIENT | MCPS__SHARES_FILE | MCPS__TAKES_BOM | MCPS__FAULTS_UNCONFIRMED,
    .transport_words = {"stdio", "http streamable-http streamableHttp", "sse", "ws"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .other_schemes = "ws wss",
    .variables = {MCPS__FORM_BRACED | MCPS__FORM_DEFAULT | MCPS__FORM_ENV | MCPS__FORM_FILE |
                      MCPS__FORM_WORKSPACE | MCPS__FORM_EDITOR,
                  MCPS__FORM_BARE, 0, "${", "}", NULL},
    .on_invalid = "cannot use the entry as written",
};
