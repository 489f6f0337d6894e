/* Roo Code, which began as a fork of Cline. */
#include "dialects/table.h"

static const mcps__key server[] = {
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

static const mcps__location places[] = {
    {".roo/mcp.json"},
    {"rooveterinaryinc.roo-cline/settings/mcp_settings.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    IN_EDITORS("*", "globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"),
    {0},
};

const mcps__dialect mcps__roo = {
    .name = "roo",
    .client = "Roo Code",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".roo/mcp.json",
    .places = places,
    .user_places = user_places,
    .project_folders = ".roo",
    .syntax = MCPS__SYNTAX_JSON,
    .refuses_mixed_transports = true,
    .checks_url_unexpanded = true,
    .transport_words = {"stdio", "streamable-http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .variables = {MCPS__FORM_ENV | MCPS__FORM_WORKSPACE, 0, 0, "${env:", "}", STAYS},
    .rejects_null = true,
    .validates_address = true,
    .on_invalid = REFUSES("refuses the entry, and with it a project's whole file"),
    .defaults = "timeout=60",
};
