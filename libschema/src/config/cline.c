/* Cline, and Roo Code, which began as a fork of it. */
#include "config/table.h"

static const mcps__key transport[] = {
    {TYPE(REQUIRED)},       {COMMAND("command")}, {ARGS(0)}, {ENV("env")}, {CWD(0)},
    {URL("url", REQUIRED)}, {HEADERS("headers")}, {0},
};

static const mcps__key cline[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {KEY("transportType", STRING, PUBLIC | ALIAS, "\"stdio\"", TRANSPORT)},
    {SECTION("transport", ALIAS, NONE, transport)},
    {TEXTS("autoApprove", PUBLIC, APPROVED_TOOLS)},
    {SWITCH("disabled", 0, DISABLED)},
    {KEY("timeout", NUMBER, PUBLIC | MCPS__KEY_CLAMPED, "60", TIMEOUT), .least = 1, .most = 3600},
    {SWITCH("remoteConfigured", 0, NONE)},
    {ANYTHING("oauth", 0)},
    {ANYTHING("metadata", 0)},
    {0},
};

const mcps__dialect mcps__cline = {
    .name = "cline",
    .client = "Cline",
    .root_key = "mcpServers",
    .keys = cline,
    .file = "cline_mcp_settings.json",
    .syntax = MCPS__SYNTAX_JSON,
    .transport_words = {"stdio", "streamableHttp", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_SSE,
    .variables = {MCPS__FORM_ENV, 0, 0, "${env:", "}", STAYS},
    .on_invalid = "loads no server at all",
};

static const mcps__key roo[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(MCPS__KEY_TOLERATED)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SWITCH("disabled", 0, DISABLED)},
    {KEY("timeout", NUMBER, PUBLIC, "60", TIMEOUT), .least = 1, .most = 3600},
    {TEXTS("alwaysAllow", PUBLIC, APPROVED_TOOLS)},
    {TEXTS("disabledTools", PUBLIC, EXCLUDE)},
    {TEXTS("watchPaths", PUBLIC, NONE)},
    {0},
};

const mcps__dialect mcps__roo = {
    .name = "roo",
    .client = "Roo Code",
    .root_key = "mcpServers",
    .keys = roo,
    .file = ".roo/mcp.json",
    .syntax = MCPS__SYNTAX_JSON,
    .traits = MCPS__TRANSPORTS_APART | MCPS__URL_AS_WRITTEN,
    .transport_words = {"stdio", "streamable-http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .variables = {MCPS__FORM_ENV | MCPS__FORM_WORKSPACE, 0, 0, "${env:", "}", STAYS},
    .on_invalid = "refuses the entry, and with it a project's whole file",
};
