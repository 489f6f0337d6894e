/* Continue: its own YAML, and the JSON files of other clients that it reads. */
#include "config/table.h"

static const mcps__key request_options[] = {
    {HEADERS("headers")},
    {KEY("timeout", NUMBER, PUBLIC, "60", NONE)},
    {SWITCH("verifySsl", 0, TLS_VERIFY)},
    {TEXTS("caBundlePath", PUBLIC | MCPS__KEY_OR_STRING, CA_BUNDLE)},
    {TEXT("proxy", 0, NONE)},
    {TEXTS("noProxy", PUBLIC, NONE)},
    {KEY("clientCertificate", MAP, 0, NULL, NONE)},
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
    {KEY("connectionTimeout", NUMBER, PUBLIC | MILLISECONDS, "20000", CONNECT_TIMEOUT)},
    {TEXT("serverName", PUBLIC, NONE)},
    {TEXT("faviconUrl", 0, NONE)},
    {TEXT("uses", PUBLIC | MCPS__KEY_DEFINES, NONE)},
    {TEXT_MAP("with", 0, NONE)},
    {ANYTHING("override", 0)},
    {0},
};

static const mcps__key root[] = {
    {KEY("name", STRING, PUBLIC | REQUIRED, "\"MCP servers\"", NONE)},
    {KEY("version", STRING, PUBLIC | REQUIRED, "\"1.0.0\"", NONE)},
    {KEY("schema", STRING, PUBLIC, "\"v1\"", NONE)},
    {0},
};

const mcps__dialect mcps__continue = {
    .name = "continue",
    .client = "Continue",
    .root_key = "mcpServers",
    .keys = server,
    .file = ".continue/config.yaml",
    .syntax = MCPS__SYNTAX_YAML_1_2,
    .traits = MCPS__SERVERS_IN_LIST | MCPS__SHARES_FILE,
    .json_form = &mcps__continue_json,
    .root_keys = root,
    .transport_words = {"stdio", "streamable-http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_SECRETS | MCPS__FORM_INPUTS, 0, 0, "${{ secrets.", " }}", NULL},
    .on_invalid = "rejects the whole file",
};

static const mcps__key json_server[] = {
    {TYPE(0)},    {COMMAND("command")},   {ARGS(0)},
    {ENV("env")}, {URL("url", REQUIRED)}, {HEADERS("headers")},
    {0},
};

const mcps__dialect mcps__continue_json = {
    .name = "continue-json",
    .client = "Continue",
    .root_key = "mcpServers",
    .keys = json_server,
    .file = ".continue/mcpServers/mcp.json",
    .syntax = MCPS__SYNTAX_JSON,
    .read_flags = JSONC,
    .traits = MCPS__BARE_SERVER,
    .projects_key = "projects",
    .transport_words = {"stdio", "http", "sse"},
    .transports = ALL_TRANSPORTS,
    .untyped_url = MCPS__UNTYPED_DETECTED,
    .variables = {MCPS__FORM_BRACED, 0, IN(ENV), "${", "}", NULL},
    .on_invalid = "rejects the whole file",
};
