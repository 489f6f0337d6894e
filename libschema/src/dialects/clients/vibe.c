/* Mistral Vibe 2.18, from its source. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {TEXT("name", PUBLIC | REQUIRED, NAME)},
    {KEY("transport", SPECIAL, PUBLIC | REQUIRED, NULL, TRANSPORT)},
    {KEY("command", SPECIAL, STDIO | REQUIRED | MCPS__KEY_OR_LIST, "\"npx\"", COMMAND)},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {KEY("api_key_env", STRING, HTTP, "\"API_TOKEN\"", BEARER_VARIABLE)},
    {TEXT("api_key_header", HTTP | PUBLIC, NONE)},
    {TEXT("api_key_format", HTTP, NONE)},
    {KEY("auth", MAP, HTTP, NULL, NONE)},
    {TEXT("prompt", 0, NONE)},
    {KEY("startup_timeout_sec", NUMBER, PUBLIC | ABOVE_LEAST, "20", CONNECT_TIMEOUT)},
    {KEY("tool_timeout_sec", NUMBER, PUBLIC | ABOVE_LEAST, "60", TIMEOUT)},
    {SWITCH("sampling_enabled", 0, NONE)},
    {SWITCH("disabled", 0, DISABLED)},
    {TEXTS("disabled_tools", PUBLIC, EXCLUDE)},
    {0},
};

static const mcps__location places[] = {
    {".vibe/config.toml"},
    {0},
};

static mcps__claim claim(mcps__sample *sample)
{
    return sample->syntax == MCPS__SYNTAX_TOML && mcpu_has(sample->text, "[[mcp_servers]]") &&
                   mcpu_has(sample->text, "transport")
               ? MCPS__SURELY
               : MCPS__NO_CLAIM;
}

static const mcps__user_place user_places[] = {
    {"$VIBE_HOME/config.toml|~/.vibe/config.toml"},
    {0},
};

static const mcps__grant grants[] = {
    {"bypass_tool_permissions", "true"},
    {"auto_approve", "true"},
    {"default_agent", "auto-approve"},
    {"tools/*_*/permission", "always",
     "read_file write_file search_replace web_* git_bash* ask_user_question exit_plan_mode"},
    {0},
};

const mcps__dialect mcps__vibe = {
    .name = "vibe",
    .client = "Mistral Vibe",
    .root_key = "mcp_servers",
    .keys = server,
    .file = ".vibe/config.toml",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_TOML,
    .project_folders = ".vibe",
    .claim = claim,
    .refuses_bom = true,
    .lists_servers = true,
    .shares_file = true,
    .converts_quoted_scalars = true,
    .transport_words = {"stdio", "streamable-http http"},
    .transports = NO_SSE,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .on_invalid = REFUSES(NULL),
};
