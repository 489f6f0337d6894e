/* hermes-agent 0.20.0, and the keys that later versions added. */
#include "dialects/table.h"

#define NOT_NULL MCPS__KEY_NOT_NULL
#define OPTIONAL MCPS__KEY_EMPTY_IS_OFF
#define LENIENT (MCPS__KEY_PARSES_TEXT | MCPS__KEY_PUBLIC)
#define CLAMPED (LENIENT | MCPS__KEY_CLAMPED)
#define POSITIVE (MCPS__KEY_ABOVE_LEAST | MCPS__KEY_PUBLIC)

#define FAILS LOSES("fails to start the server")
#define CANNOT_CONNECT LOSES("fails to connect")
#define HANGS LOSES("hangs until the connection times out")
#define LOGIN_FAILS LOSES("fails to log in")
#define USES_DEFAULT IGNORES("silently uses the default")
#define NO_FILTER IGNORES("warns and filters nothing")
#define STAYS_ON IGNORES("warns and leaves it on")
#define STAYS_OFF IGNORES("warns and leaves it off")

#define SECONDS_OR_OFF(name) name, MCPS__TYPE_NUMBER, STDIO | LENIENT, "900", STAYS_OFF, .least = 0

static const mcps__key lifecycle[] = {
    {SECONDS_OR_OFF("idle_timeout_seconds")},
    {SECONDS_OR_OFF("max_lifetime_seconds")},
    {0},
};

static const mcps__key tools[] = {
    {"include", MCPS__TYPE_SPECIAL, PUBLIC, "[\"get_*\"]", NO_FILTER, .field = MCPS_FIELD_INCLUDE},
    {"exclude", MCPS__TYPE_SPECIAL, PUBLIC, "[\"delete_*\"]", NO_FILTER,
     .field = MCPS_FIELD_EXCLUDE},
    {"resources", MCPS__TYPE_BOOLISH, PUBLIC, "false", .on_wrong = STAYS_ON,
     .field = MCPS_FIELD_OFFERS_RESOURCES},
    {"prompts", MCPS__TYPE_BOOLISH, PUBLIC, "false", .on_wrong = STAYS_ON,
     .field = MCPS_FIELD_OFFERS_PROMPTS},
    {0},
};

static const mcps__key oauth[] = {
    {"client_id", MCPS__TYPE_STRING, 0, "\"my-client\"", LOGIN_FAILS,
     .field = MCPS_FIELD_OAUTH_CLIENT_ID},
    {"client_secret", MCPS__TYPE_STRING, MCPS__KEY_SECRET, "${CLIENT_SECRET}", LOGIN_FAILS,
     .field = MCPS_FIELD_OAUTH_CLIENT_SECRET},
    {"client_name", MCPS__TYPE_STRING, PUBLIC, "\"My agent\"", .on_wrong = LOGIN_FAILS},
    {"scope", MCPS__TYPE_STRING, PUBLIC | OPTIONAL, "\"read write\"", LOGIN_FAILS,
     .field = MCPS_FIELD_OAUTH_SCOPES},
    {"redirect_port", MCPS__TYPE_INTEGER, LENIENT, "8765", LOGIN_FAILS, MCPS_FIELD_OAUTH_PORT,
     .least = 0},
    {"redirect_host", MCPS__TYPE_STRING, PUBLIC, "localhost", .on_wrong = LOGIN_FAILS},
    {"redirect_uri", MCPS__TYPE_STRING, 0, "https://example.com/callback", LOGIN_FAILS,
     .field = MCPS_FIELD_OAUTH_REDIRECT_URI},
    {"token_endpoint_auth_method", MCPS__TYPE_CHOICE, PUBLIC, "client_secret_post", LOGIN_FAILS,
     .choices = "none client_secret_post client_secret_basic private_key_jwt"},
    {"timeout", MCPS__TYPE_NUMBER, MCPS__KEY_PARSES_TEXT | POSITIVE, "300", LOGIN_FAILS,
     .least = 0},
    /* Read by later versions. */
    {"flow", MCPS__TYPE_CHOICE, PUBLIC, "device", LOSES("does not know this flow"),
     .choices = "browser device"},
    {"cimd", MCPS__TYPE_TRUTHY, PUBLIC, .example = "false"},
    {"client_metadata_url", MCPS__TYPE_STRING, 0, "https://example.com/client.json",
     .on_wrong = LOGIN_FAILS},
    {"user_agent", MCPS__TYPE_STRING, PUBLIC, "\"my-agent/1.0\"", .on_wrong = LOGIN_FAILS},
    {"application_type", MCPS__TYPE_STRING, PUBLIC, "native", .on_wrong = LOGIN_FAILS},
    /* Read by mcp-client. */
    {"grant_type", MCPS__TYPE_CHOICE, PUBLIC, "client_credentials", LOGIN_FAILS,
     .choices = "authorization_code client_credentials"},
    {"issuer", MCPS__TYPE_STRING, 0, "https://login.example.com", .on_wrong = LOGIN_FAILS},
    {"private_key", MCPS__TYPE_STRING, 0, "~/keys/client.pem", .on_wrong = LOGIN_FAILS},
    {"signing_algorithm", MCPS__TYPE_CHOICE, PUBLIC, "ES256", LOGIN_FAILS,
     .choices = "RS256 RS384 RS512 ES256 ES384 ES512"},
    {"key_id", MCPS__TYPE_STRING, 0, "\"key-1\"", .on_wrong = LOGIN_FAILS},
    {0},
};

static const mcps__key identity_header[] = {
    {"name", MCPS__TYPE_SPECIAL, PUBLIC, .example = "X-User"},
    {"value_from", MCPS__TYPE_SPECIAL, PUBLIC, "profile", .on_wrong = CANNOT_CONNECT},
    {"value", MCPS__TYPE_SPECIAL, 0, .example = "\"alice\""},
    {0},
};

static const mcps__key sampling[] = {
    {"enabled", MCPS__TYPE_TRUTHY, PUBLIC, .example = "false"},
    {"model", MCPS__TYPE_STRING, PUBLIC | OPTIONAL, "\"model-name\"",
     .on_wrong = CHANGES("asks for a model that does not exist")},
    {"allowed_models", MCPS__TYPE_STRING_LIST, PUBLIC | OPTIONAL, "[\"model-name\"]",
     .on_wrong = CHANGES("does not compare whole model names with it")},
    {"max_tokens_cap", MCPS__TYPE_INTEGER, CLAMPED, "4096", USES_DEFAULT, .least = 1},
    {"max_rpm", MCPS__TYPE_INTEGER, CLAMPED, "10", USES_DEFAULT, .least = 1},
    {"timeout", MCPS__TYPE_NUMBER, CLAMPED, "30", USES_DEFAULT, .least = 1},
    {"max_tool_rounds", MCPS__TYPE_INTEGER, CLAMPED, "5", USES_DEFAULT, .least = 0},
    {"log_level", MCPS__TYPE_CHOICE, PUBLIC, "info", IGNORES("logs at `info`"),
     .choices = "debug info warning"},
    {0},
};

static const mcps__key elicitation[] = {
    {"enabled", MCPS__TYPE_TRUTHY, PUBLIC, .example = "false"},
    {"timeout", MCPS__TYPE_NUMBER, CLAMPED, "300", USES_DEFAULT, .least = 1},
    {0},
};

static const mcps__key server[] = {
    {"command", MCPS__TYPE_SPECIAL, STDIO, "npx", FAILS, .field = MCPS_FIELD_COMMAND},
    {"args", MCPS__TYPE_STRING_LIST, STDIO | NOT_NULL, "[\"-y\", \"some-server\"]", FAILS,
     .field = MCPS_FIELD_ARGS},
    {"env", MCPS__TYPE_STRING_MAP, STDIO | OPTIONAL, "{NAME: \"value\"}", FAILS,
     .field = MCPS_FIELD_ENV},
    {"cwd", MCPS__TYPE_STRING, STDIO | PUBLIC, "/srv/project", FAILS, .field = MCPS_FIELD_CWD},
    {"url", MCPS__TYPE_SPECIAL, HTTP, "https://example.com/mcp", CANNOT_CONNECT,
     .field = MCPS_FIELD_URL},
    {"transport", MCPS__TYPE_SPECIAL, PUBLIC, "sse", .field = MCPS_FIELD_TRANSPORT},
    {"headers", MCPS__TYPE_STRING_MAP, HTTP | OPTIONAL, "{Authorization: \"Bearer ${TOKEN}\"}",
     HANGS, .field = MCPS_FIELD_HEADERS},
    {"skip_preflight", MCPS__TYPE_TRUTHY, HTTP | PUBLIC, .example = "true",
     .field = MCPS_FIELD_SKIP_PREFLIGHT},
    {"auth", MCPS__TYPE_SPECIAL, HTTP, "oauth", HANGS, .field = MCPS_FIELD_AUTH},
    {"oauth", MCPS__TYPE_SECTION, HTTP | OPTIONAL, "{client_id: \"my-client\"}", LOGIN_FAILS,
     MCPS_FIELD_OAUTH, .children = oauth},
    {"ssl_verify", MCPS__TYPE_SPECIAL, HTTP | PUBLIC, "true", HANGS,
     .field = MCPS_FIELD_TLS_VERIFY},
    {"client_cert", MCPS__TYPE_SPECIAL, HTTP, "~/certs/client.pem", HANGS,
     .field = MCPS_FIELD_CLIENT_CERT},
    {"client_key", MCPS__TYPE_STRING, HTTP, "~/certs/client.key", HANGS,
     .field = MCPS_FIELD_CLIENT_KEY},
    {"identity_header", MCPS__TYPE_SECTION, HTTP, "{name: X-User, value: \"alice\"}",
     IGNORES("warns and sends no identity"), MCPS_FIELD_IDENTITY_HEADER,
     .children = identity_header},
    {"timeout", MCPS__TYPE_NUMBER, POSITIVE, "300",
     LOSES("registers the tools and then fails every call"), MCPS_FIELD_TIMEOUT,
     .on_low = LOSES("times out every call at once")},
    {"connect_timeout", MCPS__TYPE_NUMBER, POSITIVE | NOT_NULL, "60", CANNOT_CONNECT,
     .field = MCPS_FIELD_CONNECT_TIMEOUT},
    {"keepalive_interval", MCPS__TYPE_NUMBER, CLAMPED | NOT_NULL, "180",
     LOSES("drops the connection after each handshake"), .least = 5,
     .on_low = CHANGES("pings every 5 seconds"), .field = MCPS_FIELD_KEEPALIVE_INTERVAL},
    {SECONDS_OR_OFF("idle_timeout_seconds"), .field = MCPS_FIELD_IDLE_TIMEOUT},
    {SECONDS_OR_OFF("max_lifetime_seconds"), .field = MCPS_FIELD_MAX_LIFETIME},
    {"lifecycle", MCPS__TYPE_SECTION, STDIO | OPTIONAL, "{idle_timeout_seconds: 900}",
     IGNORES("ignores it"), .children = lifecycle, .field = MCPS_FIELD_LIFECYCLE},
    {"enabled", MCPS__TYPE_BOOLISH, PUBLIC, "false", IGNORES("warns and starts the server"),
     .field = MCPS_FIELD_ENABLED},
    {"lazy", MCPS__TYPE_BOOLISH, PUBLIC, "true", IGNORES("warns and starts the server at once"),
     .field = MCPS_FIELD_LAZY},
    {"trust", MCPS__TYPE_CHOICE, PUBLIC, "untrusted",
     CHANGES("warns and treats the server as untrusted"), MCPS_FIELD_TRUST,
     .choices = "full untrusted"},
    {"supports_parallel_tool_calls", MCPS__TYPE_BOOLISH, PUBLIC, "true", STAYS_OFF,
     .field = MCPS_FIELD_PARALLEL_CALLS},
    {"tools", MCPS__TYPE_SECTION, OPTIONAL, "{include: [\"get_*\"]}",
     LOSES("fails to start this server, and with `lazy: true` every server"), .children = tools},
    {"sampling", MCPS__TYPE_SECTION, NOT_NULL, "{enabled: false}", HANGS, .children = sampling,
     .field = MCPS_FIELD_SAMPLING},
    {"elicitation", MCPS__TYPE_SECTION, NOT_NULL, "{enabled: false}", HANGS,
     .children = elicitation, .field = MCPS_FIELD_ELICITATION},
    /* Read by later versions. */
    {"protocol", MCPS__TYPE_CHOICE, PUBLIC, "auto", LOSES("does not know this handshake"),
     .choices = "auto stateless legacy modern handshake 2026-07-28", .field = MCPS_FIELD_PROTOCOL},
    {"strict_redirect_headers", MCPS__TYPE_TRUTHY, HTTP | PUBLIC, .example = "true"},
    {0},
};

static const mcps__location places[] = {
    {"config.yaml", .is_only_a_name = true},
    {0},
};

static mcps__claim claim(mcps__sample *sample)
{
    if (mcps__is_yaml_syntax(sample->syntax))
        return mcps__has_top_key(sample->text, "mcp_servers") ? MCPS__SURELY : MCPS__POSSIBLY;
    if (sample->syntax != MCPS__SYNTAX_JSON)
        return MCPS__NO_CLAIM;

    const mcps_value *root = mcps__sample_root(sample);
    if (!root)
        return mcpu_has(sample->text, "mcp_servers") ? MCPS__ALMOST_SURELY : MCPS__NO_CLAIM;
    return mcps_get(root, "mcp_servers") ? MCPS__SURELY : MCPS__NO_CLAIM;
}

static const mcps__user_place user_places[] = {
    {"$HERMES_HOME/config.yaml|~/.hermes/config.yaml", UNIX},
    {"$HERMES_HOME/config.yaml|$LOCALAPPDATA/hermes/config.yaml", MCPS__WINDOWS},
    {"$HERMES_HOME/profiles/*/config.yaml|~/.hermes/profiles/*/config.yaml", UNIX},
    {"$HERMES_HOME/profiles/*/config.yaml|$LOCALAPPDATA/hermes/profiles/*/config.yaml",
     MCPS__WINDOWS},
    {0},
};

const mcps__dialect mcps__hermes = {
    .name = "hermes",
    .client = "Hermes",
    .root_key = "mcp_servers",
    .keys = server,
    .file = ".hermes/config.yaml",
    .places = places,
    .user_places = user_places,
    .is_default = true,
    .is_presumed = true,
    .claim = claim,
    .syntax = MCPS__SYNTAX_YAML_1_1,
    .shares_file = true,
    .other_sections =
        "model providers fallback_providers fallback_model custom_providers toolsets "
        "platform_toolsets agent terminal browser compression auxiliary display memory approvals "
        "delegation skills security secrets mcp session_reset kanban gateway plugins tts stt",
    .takes_bom = true,
    .uses_block_yaml = true,
    .has_complete_keys = true,
    .coerces_values = true,
    .url_decides_transport = true,
    .defaults = "timeout=300 connect_timeout=60 keepalive_interval=180 enabled=true lazy=false "
                "trust=full ssl_verify=true skip_preflight=false tools.resources=true "
                "tools.prompts=true supports_parallel_tool_calls=false oauth.timeout=300 "
                "identity_header.value_from=static sampling.enabled=true sampling.timeout=30 "
                "sampling.max_tokens_cap=4096 sampling.max_rpm=10 sampling.max_tool_rounds=5 "
                "sampling.log_level=info elicitation.enabled=true elicitation.timeout=300",
    .screens_shells = true,
    .folds_names = true,
    .shadowed_names =
        "web search x_search vision video image_gen video_gen computer_use terminal "
        "skills browser cronjob file tts todo memory session_search clarify "
        "code_execution delegation homeassistant kanban discord spotify debugging safe",
    .filters.take_globs = true,
    .filters.include_wins = true,
    .transport_words = {[MCPS_TRANSPORT_SSE] = "sse"},
    .transports = ALL_TRANSPORTS,
    .variables = {MCPS__FORM_BRACED | MCPS__FORM_ENV, 0, 0, "${", "}", STAYS,
                  .take_any_name = true},
    .launch = {.env_file = ".env",
               .fallback_env_file = ".op.env",
               .off_variable = "HERMES_SAFE_MODE",
               .has_no_project = true,
               .has_editor_variables = true,
               .logs_in_only_if_told = true,
               .null_timeout_is_unlimited = true},
    .runs_without_shell = true,
    .expands_home = IN(COMMAND),
    .keeps_tilde = IN(ARGS) | IN(CWD),
    .finds_own_node = true,
    .on_invalid = FAILS,
    .on_stray_entry = LOSES("silently drops the server"),
};
