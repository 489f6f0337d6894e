/* opencode 1.19. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {TEXT("clientSecret", SECRET, OAUTH_CLIENT_SECRET)},
    {KEY("scope", STRING, PUBLIC, "\"read write\"", OAUTH_SCOPES)},
    {TEXT("redirectUri", 0, OAUTH_REDIRECT_URI)},
    {PORT("callbackPort"), .least = 1},
    {0},
};

static const mcps__key server[] = {
    {TYPE(REQUIRED)},
    {KEY("command", STRING_LIST, STDIO | REQUIRED | MCPS__KEY_WITH_ARGS,
         "[\"npx\", \"-y\", \"some-server\"]", COMMAND)},
    {CWD(0)},
    {ENV("environment")},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SECTION("oauth", HTTP | MCPS__KEY_OR_FALSE, OAUTH, oauth)},
    {SWITCH("enabled", 0, ENABLED)},
    {SWITCH("disabled", ALIAS, DISABLED), .on_wrong = IGNORES(NULL)},
    {KEY("timeout", INTEGER, PUBLIC | MILLISECONDS | MCPS__KEY_ABOVE_LEAST, "60000", TIMEOUT)},
    {0},
};

static const mcps__location places[] = {
    {"opencode/opencode.json"},
    {"opencode/opencode.jsonc"},
    {"opencode.json", .is_in_project_root = true},
    {"opencode.jsonc", .is_in_project_root = true},
    {0},
};

static bool is_server(const mcps_value *entry)
{
    return mcpu_in(mcps_text(mcps_get(entry, "type")), "local remote");
}

static mcps__claim claim(mcps__sample *sample)
{
    if (sample->syntax != MCPS__SYNTAX_JSON)
        return MCPS__NO_CLAIM;

    const mcps_value *root = mcps__sample_root(sample);
    if (!root)
        return mcpu_has(sample->text, "\"mcp\"") &&
                       (mcpu_has(sample->text, "\"local\"") || mcpu_has(sample->text, "\"remote\""))
                   ? MCPS__PROBABLY
                   : MCPS__NO_CLAIM;

    const mcps_value *servers = mcps_get(root, "mcp");
    return mcps__any_child(servers, is_server) ||
                   mcps__any_child(mcps_get(servers, "servers"), is_server)
               ? MCPS__ALMOST_SURELY
               : MCPS__NO_CLAIM;
}

static const mcps__user_place user_places[] = {
    {"$XDG_CONFIG_HOME/opencode/config.json"},
    {"$XDG_CONFIG_HOME/opencode/opencode.json"},
    {"$XDG_CONFIG_HOME/opencode/opencode.jsonc"},
    {"~/.opencode/opencode.json"},
    {"~/.opencode/opencode.jsonc"},
    {"$OPENCODE_CONFIG"},
    {"$OPENCODE_CONFIG_DIR/opencode.json"},
    {"$OPENCODE_CONFIG_DIR/opencode.jsonc"},
    {0},
};

#define OWN_TOOLS                                                                                  \
    "read edit write patch glob grep list bash task skill lsp question todoread todowrite "        \
    "webfetch websearch codesearch external_directory doom_loop plan_enter plan_exit"

static const mcps__grant grants[] = {
    {"permission", "allow"},
    {"permission/*", "allow", OWN_TOOLS},
    {"permission/*/*", "allow", OWN_TOOLS},
    {"agent/*/permission", "allow"},
    {"agent/*/permission/*", "allow", OWN_TOOLS},
    {"agent/*/permission/*/*", "allow", OWN_TOOLS},
    {0},
};

const mcps__dialect mcps__opencode = {
    .name = "opencode",
    .client = "opencode",
    .root_key = "mcp",
    .keys = server,
    .file = "opencode.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .project_folders = ".opencode",
    .claim = claim,
    .syntax = MCPS__SYNTAX_JSON,
    .read_flags = JSONC,
    .shares_file = true,
    .takes_switch_entries = true,
    .inner_key = "servers",
    .launch.root_restrictions = "tools permission agent",
    .filters.root_switches = "tools",
    .filters.root_permissions = "permission",
    .transport_words = {"local", "remote", "remote"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_INVALID,
    .variables = {MCPS__FORM_PLAIN_ENV | MCPS__FORM_PLAIN_FILE, 0, 0, "{env:", "}", VANISHES,
                  .unset_is_empty = true, .are_pasted = true},
    .evidence = MCPS__OBSERVED,
    .takes_bom = true,
    .rejects_null = true,
    .keeps_tilde = IN_PATHS,
    .on_invalid = REFUSES("does not start, or drops the server if it has `enabled`"),
    .defaults = "timeout=5000",
};
