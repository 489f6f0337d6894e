/* Goose 1.45, and what later source adds. */
#include "dialects/table.h"

static const mcps__key server[] = {
    {SWITCH("enabled", REQUIRED, ENABLED)},
    {TYPE(REQUIRED)},
    {TEXT("name", PUBLIC | REQUIRED | MCPS__KEY_NOW_OPTIONAL, NAME)},
    {TEXT("description", 0, DESCRIPTION)},
    {COMMAND("cmd")},
    {ARGS(REQUIRED)},
    {CWD(0)},
    {URL("uri", REQUIRED)},
    {HEADERS("headers")},
    {TEXT_MAP("envs", 0, ENV)},
    {TEXT_MAP("env", STDIO | ALIAS | MCPS__KEY_RECENT, ENV)},
    {KEY("env_keys", STRING_LIST, 0, "[\"API_TOKEN\"]", ENV_NAMES)},
    {TEXT("socket", HTTP, PROXY)},
    {TEXT("client_id", HTTP, OAUTH_CLIENT_ID)},
    {TEXT("client_secret_key", HTTP, OAUTH_SECRET_VARIABLE)},
    {TEXTS("scopes", HTTP | PUBLIC, OAUTH_SCOPES)},
    {KEY("timeout", INTEGER, PUBLIC, "300", TIMEOUT)},
    {SWITCH("bundled", 0, NONE)},
    {TEXTS("available_tools", PUBLIC, INCLUDE)},
    {TEXT("display_name", PUBLIC, NONE)},
    {0},
};

static const mcps__location places[] = {
    {"goose/config.yaml"},
    {"goose/config/config.yaml"},
    {0},
};

static bool is_extension(const mcps_value *entry)
{
    return mcps_get(entry, "type") &&
           (mcps_get(entry, "cmd") || mcps_get(entry, "uri") || mcps_get(entry, "bundled"));
}

static mcps__claim claim(mcps__sample *sample)
{
    mcps_str text = sample->text;

    if (!mcps__is_yaml_syntax(sample->syntax) || !mcps__has_top_key(text, "extensions"))
        return MCPS__NO_CLAIM;

    const mcps_value *root = mcps__sample_root(sample);
    bool fits =
        root ? mcps__any_child(mcps_get(root, "extensions"), is_extension)
             : mcpu_has(text, " type:") && (mcpu_has(text, " cmd:") || mcpu_has(text, " uri:"));
    return fits ? MCPS__PROBABLY : MCPS__NO_CLAIM;
}

static const mcps__user_place user_places[] = {
    {"$GOOSE_PATH_ROOT/config/config.yaml|$XDG_CONFIG_HOME/goose/config.yaml", UNIX},
    {"$GOOSE_PATH_ROOT/config/config.yaml|@/Block/goose/config/config.yaml", MCPS__WINDOWS},
    {0},
};

static const mcps__grant grants[] = {
    {"GOOSE_MODE", "auto"},
    {0},
};

const mcps__dialect mcps__goose = {
    .name = "goose",
    .client = "Goose",
    .root_key = "extensions",
    .keys = server,
    .file = ".config/goose/config.yaml",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .claim = claim,
    .syntax = MCPS__SYNTAX_YAML_1_2,
    .shares_file = true,
    .filters.empty_include_keeps_all = true,
    .transport_words = {"stdio", "streamable_http", NULL,
                        "builtin platform frontend inline_python"},
    .transports = NO_SSE,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .variables = {MCPS__FORM_BRACED | MCPS__FORM_BARE, 0,
                  IN(URL) | IN(HEADERS) | IN(CWD) | IN(OAUTH_CLIENT_ID) |
                      IN(OAUTH_SECRET_VARIABLE) | IN(PROXY) | IN(NONE),
                  "${", "}", STAYS, .must_be_declared = true},
    .launch.has_built_in_servers = true,
    .needs_named_variables = true,
    .dropped_env = "PATH PYTHONPATH NODE_OPTIONS LD_PRELOAD LD_LIBRARY_PATH CLASSPATH TEMP TMP",
    .on_invalid = LOSES("skips the entry, and says so only in its log"),
    .defaults = "timeout=300",
};
