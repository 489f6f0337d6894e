/* Zed. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {TEXT("client_id", REQUIRED | UNCONFIRMED, OAUTH_CLIENT_ID)},
    {TEXT("client_secret", SECRET | UNCONFIRMED, OAUTH_CLIENT_SECRET)},
    {0},
};

static const mcps__key server[] = {
    {COMMAND("command")},
    {ARGS(REQUIRED | MCPS__KEY_NOW_OPTIONAL)},
    {ENV("env")},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SECTION("oauth", HTTP | UNCONFIRMED, OAUTH, oauth)},
    {KEY("timeout", INTEGER, PUBLIC, "60", TIMEOUT)},
    {SWITCH("enabled", 0, ENABLED)},
    {SWITCH("remote", 0, NONE)},
    {ANYTHING("settings", MCPS__KEY_DEFINES)},
    {ANYTHING("source", PUBLIC)},
    {0},
};

static const mcps__location places[] = {
    {".zed/settings.json"},
    {"zed/settings.json"},
    {"Zed/settings.json"},
    {0},
};

static mcps__claim claim(mcps__sample *sample)
{
    if (sample->syntax != MCPS__SYNTAX_JSON)
        return MCPS__NO_CLAIM;

    const mcps_value *root = mcps__sample_root(sample);
    if (!root)
        return mcpu_has(sample->text, "\"context_servers\"") ? MCPS__ALMOST_SURELY : MCPS__NO_CLAIM;
    return mcps_get(root, "context_servers") ? MCPS__SURELY : MCPS__NO_CLAIM;
}

static const mcps__user_place user_places[] = {
    {"$FLATPAK_XDG_CONFIG_HOME/zed/settings.json|@/zed/settings.json", MCPS__LINUX},
    {"~/.config/zed/settings.json", MCPS__MACOS},
    {"@/Zed/settings.json", MCPS__WINDOWS},
    {0},
};

static const mcps__grant grants[] = {
    {"agent/always_allow_tool_actions", "true"},
    {"agent/tool_permissions/default", "allow"},
    {"agent/tool_permissions/tools/mcp:*/default", "allow"},
    {0},
};

const mcps__dialect mcps__zed = {
    .name = "zed",
    .client = "Zed",
    .root_key = "context_servers",
    .keys = server,
    .file = ".zed/settings.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .project_folders = ".zed",
    .claim = claim,
    .syntax = MCPS__SYNTAX_JSON,
    .read_flags = JSONC,
    .shares_file = true,
    .launch.root_restrictions = "agent",
    .transports = NO_SSE,
    .on_invalid = LOSES("skips the server, and says so only in its log"),
    .defaults = "timeout=60",
};
