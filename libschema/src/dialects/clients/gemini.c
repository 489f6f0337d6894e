/* Gemini CLI. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {SWITCH("enabled", 0, OAUTH_ENABLED)},
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {TEXT("clientSecret", SECRET, OAUTH_CLIENT_SECRET)},
    {TEXT("authorizationUrl", 0, NONE)},
    {TEXT("issuer", 0, NONE)},
    {TEXT("tokenUrl", 0, NONE)},
    {TEXT("redirectUri", 0, OAUTH_REDIRECT_URI)},
    {TEXT("tokenParamName", PUBLIC, NONE)},
    {TEXT("registrationUrl", 0, NONE)},
    {TEXTS("scopes", PUBLIC, OAUTH_SCOPES)},
    {TEXTS("audiences", 0, NONE)},
    {SWITCH("allowPrivateNetwork", 0, NONE)},
    {SWITCH("authorizationResponseIssParameterSupported", 0, NONE)},
    {0},
};

static const mcps__key server[] = {
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0)},
    {URL("url", REQUIRED)},
    {HEADERS("headers")},
    {URL("httpUrl", ALIAS | MCPS__KEY_WINS)},
    {TEXT("tcp", 0, WEBSOCKET)},
    {KEY("timeout", NUMBER, PUBLIC | MILLISECONDS | ABOVE_LEAST, "60000", TIMEOUT),
     .on_low = LOSES("gives up on the server at once")},
    {SWITCH("trust", 0, APPROVE_ALL)},
    {TEXT("description", 0, DESCRIPTION)},
    {TEXTS("includeTools", PUBLIC, INCLUDE)},
    {TEXTS("excludeTools", PUBLIC, EXCLUDE)},
    {KEY("extension", MAP, 0, NULL, NONE)},
    {SECTION("oauth", HTTP | MCPS__KEY_OPEN, OAUTH, oauth)},
    {TEXT("targetAudience", 0, NONE)},
    {TEXT("targetServiceAccount", 0, NONE)},
    {CHOICE("authProviderType", 0, CREDENTIAL_PROVIDER,
            "dynamic_discovery google_credentials service_account_impersonation")},
    {0},
};

static const mcps__location places[] = {
    {".gemini/settings.json"},
    {"gemini-cli/settings.json"},
    {0},
};

#define GEMINI                                                                                     \
    .client = "Gemini CLI", .root_key = "mcpServers", .keys = server, .syntax = MCPS__SYNTAX_JSON, \
    .refuses_bom = true, .shares_file = true, .converts_quoted_scalars = true,                     \
    .rejects_null = true, .transport_words = {"stdio", "http", "sse"},                             \
    .transports = ALL_TRANSPORTS, .untyped_url = MCPS__UNTYPED_DETECTED, .keeps_tilde = IN_PATHS,  \
    .on_incomplete = LOSES(NULL), .on_unquoted = LOSES(NULL)

static const mcps__user_place user_places[] = {
    {"$GEMINI_CLI_HOME/.gemini/settings.json|~/.gemini/settings.json"},
    {0},
};

static const mcps__grant grants[] = {
    {"tools/allowed/*", "mcp_* *__*", "*(*"},
    {"allowedTools/*", "mcp_* *__*", "*(*"},
    {0},
};

const mcps__dialect mcps__gemini = {
    .name = "gemini",
    GEMINI,
    .evidence = MCPS__OBSERVED,
    .file = ".gemini/settings.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .project_folders = ".gemini",
    .read_flags = MCPS_READ_COMMENTS,
    .server_command = "mcp.serverCommand",
    .off_list = "mcp.excluded",
    .on_list = "mcp.allowed",
    .launch.root_restrictions = "tools excludeTools",
    .filters.root_excludes = "tools.exclude excludeTools",
    .variables = {SHELL_FORMS, 0, 0, "${", "}",
                  "nothing in `env` and `headers`, and elsewhere " STAYS,
                  .unset_is_empty_in_env = true},
    .bad_in_names = "_",
    .on_bad_name = "does not match its policy rules to the server",
    .on_invalid = IGNORES("warns of an invalid configuration"),
    .on_unknown_key = "warns of an invalid configuration",
    .defaults = "timeout=600000",
};

static const mcps__location extension_places[] = {
    {"gemini-extension.json"},
    {0},
};

static const mcps__user_place extension_user_places[] = {
    {"$GEMINI_CLI_HOME/.gemini/extensions/*/gemini-extension.json|"
     "~/.gemini/extensions/*/gemini-extension.json"},
    {0},
};

const mcps__dialect mcps__gemini_extension = {
    .name = "gemini-extension",
    GEMINI,
    .file = "gemini-extension.json",
    .places = extension_places,
    .user_places = extension_user_places,
    .variables = {SHELL_FORMS | MCPS__FORM_EDITOR, 0, 0, "${", "}", STAYS,
                  .built_in = "extensionPath workspacePath"},
    .on_invalid = IGNORES(NULL),
};
