/* Continue: its own YAML, and the JSON files of other clients that it reads. */
#include "dialects/table.h"

static const mcps__key json_server[] = {
    {TYPE(0)},    {COMMAND("command")},   {ARGS(0)},
    {ENV("env")}, {URL("url", REQUIRED)}, {HEADERS("headers")},
    {0},
};

static const mcps__location json_places[] = {
    {".continue/mcpServers/*.json"},
    {0},
};

static const mcps__user_place json_user_places[] = {
    {"$CONTINUE_GLOBAL_DIR/mcpServers/*.json|~/.continue/mcpServers/*.json"},
    {0},
};

const mcps__dialect mcps__continue_json = {
    .name = "continue-json",
    .client = "Continue",
    .root_key = "mcpServers",
    .keys = json_server,
    .file = ".continue/mcpServers/mcp.json",
    .places = json_places,
    .user_places = json_user_places,
    .syntax = MCPS__SYNTAX_JSON,
    .read_flags = JSONC,
    .takes_bare_server = true,
    .projects_key = "projects",
    .project_off_list = "disabledMcpServers",
    .transport_words = {"stdio", "http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_BRACED, 0, IN(ENV), "${", "}", NULL},
    .on_invalid = REFUSES("rejects the whole file"),
};

static const mcps__key request_options[] = {
    {HEADERS("headers")},
    {KEY("timeout", NUMBER, PUBLIC, "60", NONE), .least = INT32_MIN},
    {SWITCH("verifySsl", 0, TLS_VERIFY)},
    {TEXTS("caBundlePath", PUBLIC | MCPS__KEY_OR_STRING, CA_BUNDLE)},
    {TEXT("proxy", 0, PROXY)},
    {TEXTS("noProxy", PUBLIC, NONE)},
    {KEY("clientCertificate", MAP, 0, NULL, CERTIFICATE_FILES)},
    {KEY("extraBodyProperties", MAP, 0, NULL, NONE)},
    {0},
};

static const mcps__key server[] = {
    {TEXT("name", PUBLIC | REQUIRED, NAME)},
    {TYPE(0)},
    {COMMAND("command")},
    {ARGS(0)},
    {ENV("env")},
    {CWD(0)},
    {URL("url", REQUIRED)},
    {TEXT("apiKey", HTTP | SECRET, BEARER_TOKEN)},
    {SECTION("requestOptions", HTTP, NONE, request_options)},
    {KEY("connectionTimeout", NUMBER, PUBLIC | MILLISECONDS | ABOVE_LEAST, "20000",
         CONNECT_TIMEOUT)},
    {TEXT("serverName", PUBLIC, NONE)},
    {TEXT("faviconUrl", 0, NONE)},
    {TEXT("sourceFile", PUBLIC, NONE)},
    {TEXT("sourceSlug", PUBLIC, NONE)},
    {TEXT("uses", PUBLIC | MCPS__KEY_DEFINES, NONE), .on_wrong = IGNORES(NULL)},
    {TEXT_MAP("with", 0, NONE), .on_wrong = IGNORES(NULL)},
    {ANYTHING("override", 0)},
    {0},
};

static const mcps__key root_keys[] = {
    {KEY("name", STRING, PUBLIC | REQUIRED, "\"MCP servers\"", NONE)},
    {KEY("version", STRING, PUBLIC | REQUIRED, "\"1.0.0\"", NONE)},
    {KEY("schema", STRING, PUBLIC, "\"v1\"", NONE)},
    {0},
};

static const mcps__location places[] = {
    {".continue/mcpServers/*.yaml"},
    {".continue/mcpServers/*.yml"},
    {".continue/config.yaml"},
    {0},
};

static mcps__claim claim(mcps__sample *sample)
{
    mcps_str text = sample->text;

    if (!mcps__is_yaml_syntax(sample->syntax) || !mcps__has_top_key(text, "mcpServers"))
        return MCPS__NO_CLAIM;

    const mcps_value *root = mcps__sample_root(sample);
    bool fits = root ? mcps__is_array(mcps_get(root, "mcpServers"))
                     : mcps__has_top_key(text, "name") && mcps__has_top_key(text, "version");
    return fits ? MCPS__ALMOST_SURELY : MCPS__NO_CLAIM;
}

static const mcps__user_place user_places[] = {
    {"$CONTINUE_GLOBAL_DIR/config.yaml|~/.continue/config.yaml"},
    {"$CONTINUE_GLOBAL_DIR/mcpServers/*.yaml|~/.continue/mcpServers/*.yaml"},
    {"$CONTINUE_GLOBAL_DIR/mcpServers/*.yml|~/.continue/mcpServers/*.yml"},
    {0},
};

const mcps__dialect mcps__continue = {
    .name = "continue",
    .client = "Continue",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".continue/config.yaml",
    .places = places,
    .user_places = user_places,
    .project_folders = ".continue .continue/mcpServers",
    .claim = claim,
    .syntax = MCPS__SYNTAX_YAML_1_2,
    .lists_servers = true,
    .shares_file = true,
    .json_form = &mcps__continue_json,
    .root_keys = root_keys,
    .transport_words = {"stdio", "streamable-http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_SECRETS | MCPS__FORM_INPUTS, 0, 0, "${{ secrets.", " }}", NULL},
    .evidence = MCPS__OBSERVED,
    .rejects_null = true,
    .defaults = "connectionTimeout=20000",
    .on_invalid = REFUSES("rejects the whole file"),
};
