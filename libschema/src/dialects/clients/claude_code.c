/* Claude Code 2.1. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {KEY("callbackPort", INTEGER, PUBLIC, "8765", OAUTH_PORT), .least = 1},
    {TEXT("authServerMetadataUrl", NOT_EMPTY, NONE)},
    {KEY("scopes", STRING, PUBLIC | NOT_EMPTY, "\"read write\"", OAUTH_SCOPES)},
    {0},
};

static const mcps__key tool[] = {
    {TEXT("name", PUBLIC | REQUIRED, NONE)},
    {CHOICE("permission_policy", 0, NONE, "always_allow always_ask always_deny")},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(MCPS__KEY_IGNORED)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {TEXT("headersHelper", HTTP, HEADERS_HELPER)},
    {SECTION("oauth", HTTP, OAUTH, oauth)},
    {KEY("timeout", INTEGER, PUBLIC | MILLISECONDS | MCPS__KEY_POSITIVE, "60000", TIMEOUT),
     .least = 1000, .on_low = IGNORES(NULL)},
    {KEY("request_timeout_ms", NUMBER, PUBLIC | MILLISECONDS | UNCONFIRMED, "60000", NONE)},
    {SWITCH("alwaysLoad", 0, NONE)},
    {KEY("tools", LIST, HTTP, "[{\"name\": \"first\"}]", NONE), .children = tool},
    {0},
};

static const mcps__location places[] = {
    {".claude/mcp.json", .is_unread = true},
    {".claude/.mcp.json", .is_unread = true, .is_in_project_root = true},
    {".claude/settings.json", .is_unread = true, .has_other_settings = true},
    {".claude/settings.local.json", .is_unread = true, .has_other_settings = true},
    {".mcp.json", .is_in_project_root = true},
    {".claude.json", .has_other_settings = true},
    {0},
};

static mcps__claim claim(mcps__sample *sample)
{
    if (sample->syntax != MCPS__SYNTAX_JSON)
        return MCPS__NO_CLAIM;

    const mcps_value *root = mcps__sample_root(sample);
    return mcps_get(root, "projects") && mcpu_has(sample->text, "\"mcpServers\"") ? MCPS__POSSIBLY
                                                                                  : MCPS__NO_CLAIM;
}

#define VARIABLES                                                                                  \
    MCPS__FORM_BRACED | MCPS__FORM_DEFAULT, 0, IN_ADDRESS_AND_COMMAND, "${", "}", STAYS
#define CREDENTIALS "NPM_TOKEN ANTHROPIC_API_KEY AWS_SECRET_ACCESS_KEY"

#define CLAUDE_CODE                                                                                \
    .client = "Claude Code", .root_key = "mcpServers", .keys = server,                             \
    .syntax = MCPS__SYNTAX_JSON, .takes_bom = true, .rejects_null = true,                          \
    .transport_words = {"stdio", "http streamable-http", "sse", "ws"},                             \
    .transports = ALL_TRANSPORTS, .untyped_url = MCPS__UNTYPED_INVALID, .other_schemes = "ws wss", \
    .keeps_tilde = IN_PATHS, .on_invalid = LOSES("skips the server")

static const mcps__user_place user_places[] = {
    {"$CLAUDE_CONFIG_DIR/.claude.json|~/.claude.json"},
    {"$CLAUDE_CONFIG_DIR/settings.json|~/.claude/settings.json"},
    {0},
};

static const mcps__grant grants[] = {
    {"tools/*/permission_policy", "always_allow", .is_in_entry = true},
    {"permissions/allow/*", "mcp__*"},
    {"permissions/defaultMode", "bypassPermissions"},
    {"enableAllProjectMcpServers", "true"},
    {"projects/*/allowedTools/*", "mcp__*"},
    {"projects/*/enableAllProjectMcpServers", "true"},
    {0},
};

const mcps__dialect mcps__claude_code = {
    .name = "claude-code",
    CLAUDE_CODE,
    .evidence = MCPS__OBSERVED,
    .file = ".mcp.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .claim = claim,
    .takes_empty_file = true,
    .projects_key = "projects",
    .project_off_list = "disabledMcpServers",
    .off_list = "disabledMcpServers",
    .variables = {VARIABLES, "CLAUDE_PROJECT_DIR", .withheld = CREDENTIALS},
    .reserved_names = "workspace,claude-in-chrome,computer-use,Claude Preview,Claude Browser",
};

static const mcps__location plugin_places[] = {
    {".claude-plugin/plugin.json", .has_other_settings = true},
    {".mcp.json", .neighbour = ".claude-plugin/plugin.json"},
    {".mcp.json", .sign = "${CLAUDE_PLUGIN_"},
    {0},
};

const mcps__dialect mcps__claude_plugin = {
    .name = "claude-plugin",
    CLAUDE_CODE,
    .file = ".mcp.json",
    .places = plugin_places,
    .grants = grants,
    .takes_flat_servers = true,
    .section_may_be_paths = true,
    .variables = {VARIABLES,
                  .built_in = "CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_PROJECT_DIR"},
};
