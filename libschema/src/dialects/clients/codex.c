/* Codex 0.177. */
#include "dialects/table.h"

#define AT_ONCE LOSES("gives up on the server at once")

static const mcps__key oauth[] = {
    {TEXT("client_id", 0, OAUTH_CLIENT_ID)},
    {TEXT("client_secret", SECRET, OAUTH_CLIENT_SECRET), .needs = "client_id"},
    {PORT("callback_port")},
    {0},
};

/* The first row is for plugins alone. */
static const mcps__key server[] = {
    {KEY("type", ANY, PUBLIC | ALIAS, NULL, NONE)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(NOT_EMPTY), .on_low = LOSES(NULL)},
    {KEY("env_vars", LIST, STDIO, "[\"API_TOKEN\"]", ENV_NAMES)},
    {URL("url", REQUIRED)},
    {HEADERS("http_headers")},
    {TEXT_MAP("env_http_headers", HTTP, HEADER_VARIABLES)},
    {KEY("bearer_token_env_var", STRING, HTTP | NOT_EMPTY, "\"API_TOKEN\"", BEARER_VARIABLE),
     .on_low = LOSES(NULL)},
    {KEY("bearer_token", ANY, SECRET | MCPS__KEY_REFUSED,
         "put the token in a variable, and give that variable's name as `bearer_token_env_var`",
         NONE)},
    {TEXT("http_headers_helper", HTTP | NOT_EMPTY, HEADERS_HELPER)},
    {KEY("http_headers_helper_env_vars", LIST, HTTP, "[\"API_TOKEN\"]", NONE),
     .needs = "http_headers_helper"},
    /* Not public: people paste a token here. */
    {KEY("auth", CHOICE, HTTP, NULL, AUTH), .choices = "oauth chatgpt ema_auth"},
    {TEXT("oauth_resource", HTTP, NONE)},
    {SECTION("oauth", HTTP | MCPS__KEY_OPEN, OAUTH, oauth)},
    {TEXTS("scopes", PUBLIC, OAUTH_SCOPES)},
    {SWITCH("enabled", 0, ENABLED)},
    {SWITCH("required", 0, NONE)},
    {SWITCH("supports_parallel_tool_calls", 0, PARALLEL_CALLS)},
    {KEY("startup_timeout_sec", NUMBER, PUBLIC | ABOVE_LEAST, "20", CONNECT_TIMEOUT),
     .on_low = AT_ONCE},
    {KEY("startup_timeout_ms", INTEGER, PUBLIC | MILLISECONDS | ALIAS | ABOVE_LEAST, "20000",
         CONNECT_TIMEOUT),
     .on_low = AT_ONCE},
    {KEY("tool_timeout_sec", NUMBER, PUBLIC, "60", TIMEOUT)},
    {KEY("tool_input_schema_max_bytes", INTEGER, PUBLIC | ABOVE_LEAST, "65536", NONE)},
    {TEXTS("enabled_tools", PUBLIC, INCLUDE)},
    {TEXTS("disabled_tools", PUBLIC, EXCLUDE)},
    {TEXT("name", PUBLIC, NONE)},
    {TEXT("environment_id", NOT_EMPTY, EXECUTION_HOST), .on_low = LOSES(NULL)},
    /* Only earlier releases read it. */
    {KEY("experimental_environment", ANY, ALIAS, NULL, EXECUTION_HOST)},
    {CHOICE("startup_readiness", 0, NONE, "connection catalog")},
    {TEXTS("omit_tools_from", PUBLIC, NONE), .choices = "code_mode deferred direct"},
    {CHOICE("default_tools_approval_mode", 0, APPROVAL_MODE, "auto prompt writes approve")},
    {KEY("tools", MAP, 0, NULL, TOOL_SETTINGS)},
    {0},
};

static const mcps__location places[] = {
    {".codex/config.toml"},
    {0},
};

static mcps__claim claim(mcps__sample *sample)
{
    return sample->syntax == MCPS__SYNTAX_TOML &&
                   (mcpu_has(sample->text, "mcp_servers") || mcpu_has(sample->text, "[mcpServers"))
               ? MCPS__ALMOST_SURELY
               : MCPS__NO_CLAIM;
}

static const mcps__user_place user_places[] = {
    {"$CODEX_HOME/config.toml|~/.codex/config.toml"},
    {0},
};

static const mcps__grant grants[] = {
    {"approval_policy", "never"},
    {"profiles/*/approval_policy", "never"},
    {"plugins/*/mcp_servers/*/default_tools_approval_mode", "approve"},
    {"plugins/*/mcp_servers/*/tools/*/approval_mode", "approve"},
    {0},
};

const mcps__dialect mcps__codex = {
    .name = "codex",
    .client = "Codex",
    .root_key = "mcp_servers",
    .keys = server + 1,
    .evidence = MCPS__OBSERVED,
    .file = ".codex/config.toml",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .project_folders = ".codex",
    .is_default = true,
    .claim = claim,
    .syntax = MCPS__SYNTAX_TOML,
    .shares_file = true,
    .takes_bom = true,
    .refuses_mixed_transports = true,
    .transports = NO_SSE,
    .keeps_tilde = IN_PATHS,
    .on_bad_header = IGNORES("leaves the header out"),
    .name_marks = "_-:@/.",
    .on_invalid = REFUSES(NULL),
};

static const mcps__location plugin_places[] = {
    {".codex-plugin/plugin.json", .has_other_settings = true},
    {".mcp.json", .neighbour = ".codex-plugin/plugin.json"},
    {0},
};

const mcps__dialect mcps__codex_plugin = {
    .name = "codex-plugin",
    .client = "Codex",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".mcp.json",
    .places = plugin_places,
    .syntax = MCPS__SYNTAX_JSON,
    .takes_flat_servers = true,
    .section_may_be_paths = true,
    /* Its builds differ in what they map to their own keys, and in what they expand. */
    .faults_unconfirmed = true,
    .transports = NO_SSE,
    .on_invalid = LOSES("skips the server"),
};
