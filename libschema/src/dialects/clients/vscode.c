/* VS Code. */
#include "dialects/table.h"

static const mcps__key filesystem[] = {
    {TEXTS("allowWrite", PUBLIC, NONE)},
    {TEXTS("denyRead", PUBLIC, NONE)},
    {TEXTS("denyWrite", PUBLIC, NONE)},
    {0},
};

static const mcps__key network[] = {
    {TEXTS("allowedDomains", PUBLIC, NONE)},
    {TEXTS("deniedDomains", PUBLIC, NONE)},
    {0},
};

static const mcps__key sandbox[] = {
    {SECTION("filesystem", 0, NONE, filesystem)},
    {SECTION("network", 0, NONE, network)},
    {0},
};

static const mcps__key oauth[] = {
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {0},
};

static const mcps__key debug[] = {
    {CHOICE("type", 0, NONE, "node debugpy")},
    {TEXT("debugpyPath", PUBLIC, NONE)},
    {0},
};

static const mcps__key dev[] = {
    {TEXTS("watch", PUBLIC | MCPS__KEY_OR_STRING, NONE)},
    {SECTION("debug", STDIO, NONE, debug)},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0), .on_wrong = LOSES(NULL)},
    {CWD(0), .on_wrong = LOSES(NULL)},
    {TEXT_MAP("env", STDIO | MCPS__KEY_OR_NUMBERS, ENV)},
    {TEXT("envFile", STDIO | PUBLIC, ENV_FILE), .on_wrong = LOSES(NULL)},
    {SWITCH("sandboxEnabled", STDIO, SANDBOXED), .on_wrong = LOSES(NULL)},
    {SECTION("sandbox", STDIO, NONE, sandbox)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {SECTION("oauth", HTTP, OAUTH, oauth)},
    {SECTION("dev", 0, NONE, dev)},
    {ANYTHING("gallery", 0)},
    {ANYTHING("version", PUBLIC)},
    {0},
};

static const mcps__key input[] = {
    {TEXT("id", PUBLIC | REQUIRED, NAME)},
    {CHOICE("type", REQUIRED, NONE, "promptString pickString command")},
    {TEXT("description", 0, NONE)},
    {SWITCH("password", 0, NONE)},
    {KEY("options", LIST, 0, "[\"first\", \"second\"]", NONE)},
    {TEXT("command", PUBLIC, NONE)},
    {0},
};

static const mcps__key root_keys[] = {
    {KEY("inputs", LIST, 0, "[]", NONE), .children = input},
    {KEY("sandbox", MAP, 0, NULL, NONE)},
    {0},
};

static const mcps__location places[] = {
    {".vscode/mcp.json"},
    {"Code/User/mcp.json"},
    {0},
};

/* An OpenAPI document has `servers` too, in a list. */
static bool is_server(const mcps_value *entry)
{
    return mcps__is_mcp_server(entry) || mcps_get(entry, "command") ||
           (mcps_get(entry, "url") && mcps__string_is(mcps_get(entry, "type"), "http"));
}

static mcps__claim claim(mcps__sample *sample)
{
    if (sample->syntax != MCPS__SYNTAX_JSON)
        return MCPS__NO_CLAIM;

    const mcps_value *root = mcps__sample_root(sample);
    if (!root)
        return mcpu_has(sample->text, "\"servers\"") && (mcpu_has(sample->text, "\"command\"") ||
                                                         mcpu_has_nocase(sample->text, "mcp"))
                   ? MCPS__POSSIBLY
                   : MCPS__NO_CLAIM;

    const mcps_value *servers = mcps_get(root, "servers");
    return mcps__is_object(servers) && mcps__any_child(servers, is_server) ? MCPS__ALMOST_SURELY
                                                                           : MCPS__NO_CLAIM;
}

#define VS_CODE                                                                                    \
    .client = "VS Code", .root_key = "servers", .keys = server, .syntax = MCPS__SYNTAX_JSON,       \
    .read_flags = JSONC, .takes_bom = true, .root_keys = root_keys,                                \
    .transport_words = {"stdio", "http", "sse"}, .transports = ALL_TRANSPORTS,                     \
    .untyped_url = MCPS__UNTYPED_DETECTED, .other_schemes = "unix pipe", .expands_home = IN_PATHS, \
    .on_invalid = IGNORES("marks the entry as invalid"), .on_incomplete = LOSES(NULL),             \
    .on_unknown_key = "underlines it"

#define FORMS                                                                                      \
    (MCPS__FORM_ENV | MCPS__FORM_INPUT | MCPS__FORM_WORKSPACE | MCPS__FORM_EDITOR |                \
     MCPS__FORM_COMMAND)

static const mcps__user_place user_places[] = {
    IN_EDITORS("Code*", "mcp.json"),
    IN_EDITORS("Code*", "profiles/*/mcp.json"),
    {"@/VSCodium*/User/mcp.json"},
    {"@/VSCodium*/User/profiles/*/mcp.json"},
    {0},
};

const mcps__dialect mcps__vscode = {
    .name = "vscode",
    VS_CODE,
    .evidence = MCPS__OBSERVED,
    .file = ".vscode/mcp.json",
    .places = places,
    .user_places = user_places,
    .project_folders = ".vscode",
    .claim = claim,
    .shares_shape = true,
    .on_stray_entry = REFUSES("loads no server from the file"),
    .on_wrong_transport = LOSES(NULL),
    .on_variable_scheme = REFUSES("loads no server from the file"),
    .launch.root_restrictions = "sandbox",
    .variables = {FORMS, 0, 0, "${env:", "}", NULL, .unset_is_empty = true},
};

static const mcps__location container_places[] = {
    {"devcontainer.json"},
    {".devcontainer.json"},
    {0},
};

static const mcps__grant devcontainer_grants[] = {
    {"customizations/vscode/settings/chat.tools.autoApprove", "true"},
    {"customizations/vscode/settings/chat.tools.global.autoApprove", "true"},
    {0},
};

/* VS Code copies these servers into the container's own `mcp.json`. */
const mcps__dialect mcps__devcontainer = {
    .name = "devcontainer",
    VS_CODE,
    .file = ".devcontainer/devcontainer.json",
    .places = container_places,
    .grants = devcontainer_grants,
    .section_parent = "customizations.vscode.mcp",
    .shares_file = true,
    .faults_unconfirmed = true,
    .variables = {FORMS, 0, 0, "${env:", "}", NULL, .unset_is_empty = true,
                  .built_in = "containerWorkspaceFolder containerWorkspaceFolderBasename "
                              "localWorkspaceFolder localWorkspaceFolderBasename devcontainerId"},
};
