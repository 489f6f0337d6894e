/* Crush, from its source. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {TYPE(REQUIRED), .on_wrong = LOSES(NULL)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SWITCH("disabled", 0, DISABLED)},
    {TEXTS("enabled_tools", PUBLIC, INCLUDE)},
    {TEXTS("disabled_tools", PUBLIC, EXCLUDE)},
    {KEY("timeout", INTEGER, PUBLIC, "60", CONNECT_TIMEOUT)},
    {SWITCH("oauth", HTTP, OAUTH_ENABLED)},
    {TEXT("oauth_client_id", HTTP, OAUTH_CLIENT_ID)},
    {TEXT("oauth_client_secret", HTTP | SECRET, OAUTH_CLIENT_SECRET)},
    {KEY("oauth_callback_port", INTEGER, HTTP | PUBLIC, "8765", OAUTH_PORT), .most = 65535},
    {0},
};

static const mcps__location places[] = {
    {"crush/crush.json"},
    {"crush.json", .is_in_project_root = true},
    {".crush.json", .is_in_project_root = true},
    {0},
};

static const mcps__user_place user_places[] = {
    {"$CRUSH_GLOBAL_CONFIG/crush.json|$XDG_CONFIG_HOME/crush/crush.json"},
    {"$CRUSH_GLOBAL_DATA/crush.json|$XDG_DATA_HOME/crush/crush.json", UNIX},
    {"$CRUSH_GLOBAL_DATA/crush.json|$LOCALAPPDATA/crush/crush.json", MCPS__WINDOWS},
    {0},
};

static const mcps__grant grants[] = {
    {"permissions/allowed_tools/*", "mcp_*"},
    {0},
};

const mcps__dialect mcps__crush = {
    .name = "crush",
    .client = "Crush",
    .root_key = "mcp",
    .keys = server,
    .file = "crush.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .refuses_bom = true,
    .shares_file = true,
    .takes_switch_entries = true,
    .filters.empty_include_keeps_all = true,
    .transport_words = {"stdio", "http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .variables = {SHELL_FORMS | MCPS__FORM_SUBSHELL, 0,
                  IN_ADDRESS_AND_COMMAND | IN(OAUTH_CLIENT_ID) | IN(OAUTH_CLIENT_SECRET), "${", "}",
                  VANISHES, .unset_is_empty = true},
    .on_invalid = REFUSES(NULL),
    .on_incomplete = LOSES(NULL),
};
