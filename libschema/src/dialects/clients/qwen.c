/* Qwen Code 0.24, which began as a fork of Gemini CLI. */
#include "dialects/table.h"

static const mcps__key oauth[] = {
    {SWITCH("enabled", 0, OAUTH_ENABLED),
     .on_wrong = LOSES("takes it for true, and asks for a login")},
    {TEXT("clientId", 0, OAUTH_CLIENT_ID)},
    {TEXT("clientSecret", SECRET, OAUTH_CLIENT_SECRET)},
    {TEXT("redirectUri", 0, OAUTH_REDIRECT_URI)},
    {TEXTS("scopes", PUBLIC, OAUTH_SCOPES)},
    {0},
};

static const mcps__key server[] = {
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0), .on_wrong = LOSES(NULL)},
    {URL("url", REQUIRED)},
    {TEXT_MAP("headers", HTTP | MCPS__KEY_LAX_ITEMS, HEADERS), .on_wrong = LOSES(NULL)},
    {URL("httpUrl", ALIAS | MCPS__KEY_WINS), .on_wrong = LOSES(NULL)},
    {KEY("timeout", NUMBER, PUBLIC | MILLISECONDS, "60000", TIMEOUT)},
    {KEY("discoveryTimeoutMs", NUMBER, PUBLIC | MILLISECONDS, "30000", CONNECT_TIMEOUT)},
    {SWITCH("trust", 0, APPROVE_ALL)},
    {TEXT("description", 0, DESCRIPTION)},
    {TEXTS("includeTools", PUBLIC, INCLUDE)},
    {TEXTS("excludeTools", PUBLIC, EXCLUDE)},
    {SWITCH("alwaysLoadTools", 0, NONE)},
    {SWITCH("agentPluginV1", STDIO, NONE), .on_wrong = LOSES(NULL)},
    {ANYTHING("versionNegotiation", PUBLIC)},
    {SECTION("oauth", HTTP | MCPS__KEY_OPEN, OAUTH, oauth)},
    {TEXT("targetAudience", 0, NONE)},
    {TEXT("targetServiceAccount", 0, NONE)},
    {CHOICE("authProviderType", 0, CREDENTIAL_PROVIDER,
            "dynamic_discovery google_credentials service_account_impersonation")},
    {0},
};

static const mcps__location places[] = {
    {".qwen/settings.json"},
    {0},
};

static const mcps__user_place user_places[] = {
    {"$QWEN_HOME/settings.json|~/.qwen/settings.json"},
    {0},
};

static const mcps__grant grants[] = {
    {"tools/approvalMode", "yolo"},
    {"tools/allowed/*", "mcp__*"},
    {"permissions/allow/*", "mcp__*"},
    {0},
};

const mcps__dialect mcps__qwen = {
    .name = "qwen",
    .client = "Qwen Code",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".qwen/settings.json",
    .places = places,
    .grants = grants,
    .user_places = user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .evidence = MCPS__OBSERVED,
    .project_folders = ".qwen",
    .read_flags = MCPS_READ_COMMENTS,
    .shares_file = true,
    .server_command = "mcp.serverCommand",
    .off_list = "mcp.excluded",
    .on_list = "mcp.allowed",
    .launch.root_restrictions = "tools permissions",
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_SSE,
    .variables = {MCPS__FORM_BRACED | MCPS__FORM_BARE, 0, 0, "${", "}", STAYS},
    .keeps_tilde = IN_PATHS,
    .on_invalid = IGNORES("does not check it"),
    .on_incomplete = LOSES(NULL),
};
