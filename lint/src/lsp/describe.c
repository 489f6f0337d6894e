/* A row of a dialect's table, in words. */
#include "lsp/context.h"

#include "rules/config/wording.h"
#include "util/encoding.h"

#define MEANS(field) [MCPS_FIELD_##field]

static const char *const meanings[MCPS__FIELD_COUNT] = {
    MEANS(COMMAND) = "The program that is started as the server",
    MEANS(ARGS) = "The program's arguments, one to an item",
    MEANS(ENV) = "Variables for the server's environment",
    MEANS(CWD) = "The directory that the server starts in",
    MEANS(URL) = "The server's address",
    MEANS(TRANSPORT) = "How the server is reached",
    MEANS(HEADERS) = "HTTP headers for each request",
    MEANS(AUTH) = "How to log in",
    MEANS(OAUTH) = "Settings for logging in with OAuth",
    MEANS(TLS_VERIFY) = "Whether the server's certificate is checked",
    MEANS(CLIENT_CERT) = "The client's TLS certificate",
    MEANS(CLIENT_KEY) = "The key of the client's TLS certificate",
    MEANS(IDENTITY_HEADER) = "A header that tells the server who the user is",
    MEANS(TIMEOUT) = "How long to wait for the server's answer",
    MEANS(CONNECT_TIMEOUT) = "How long the server may take to start or connect",
    MEANS(ENABLED) = "`false` switches the server off",
    MEANS(LAZY) = "Starts the server only when a tool is first called",
    MEANS(TRUST) = "Whether calls that may write need approval",
    MEANS(INCLUDE) = "The only tools that the model gets",
    MEANS(EXCLUDE) = "Tools that are hidden from the model",
    MEANS(DISABLED) = "`true` switches the server off",
    MEANS(NAME) = "The name that it is known by",
    MEANS(DESCRIPTION) = "What the server is for",
    MEANS(ENV_FILE) = "A file of variables for the server's environment",
    MEANS(ENV_NAMES) = "Variables to pass on under their own names",
    MEANS(HEADER_VARIABLES) = "Headers, each with the name of the variable that holds its value",
    MEANS(HEADERS_HELPER) = "A shell command that prints headers",
    MEANS(BEARER_TOKEN) = "The bearer token for each request",
    MEANS(BEARER_VARIABLE) = "The name of the variable that holds the token",
    MEANS(CA_BUNDLE) = "Certificate authorities to trust",
    MEANS(OAUTH_CLIENT_ID) = "The id of a registered OAuth client",
    MEANS(OAUTH_CLIENT_SECRET) = "The OAuth client's secret",
    MEANS(OAUTH_SCOPES) = "The OAuth scopes to ask for",
    MEANS(OAUTH_PORT) = "The local port that a login returns to",
    MEANS(OAUTH_REDIRECT_URI) = "The address that a login returns to",
    MEANS(PARALLEL_CALLS) = "Lets calls to this server run side by side",
    MEANS(APPROVE_ALL) = "With `true`, no call needs approval",
    MEANS(APPROVED_TOOLS) = "Tools that run without approval",
    MEANS(APPROVAL_MODE) = "Which calls need approval",
    MEANS(TOOL_SETTINGS) = "Settings for single tools, by name",
    MEANS(PROTOCOL) = "The handshake or revision to use",
    MEANS(KEEPALIVE_INTERVAL) = "The time between pings",
    MEANS(IDLE_TIMEOUT) = "How long an unused server keeps running",
    MEANS(MAX_LIFETIME) = "How long the server runs before it is replaced",
    MEANS(LIFECYCLE) = "When the server's process is replaced",
    MEANS(UNITLESS_TIMEOUT) = "A timeout, whose unit depends on the client",
    MEANS(SAMPLING) = "Limits on the server's requests to the model",
    MEANS(ELICITATION) = "Limits on the server's questions to the user",
    MEANS(OFFERS_RESOURCES) = "`false` hides the server's resources from the model",
    MEANS(OFFERS_PROMPTS) = "`false` hides the server's prompts from the model",
    MEANS(SKIP_PREFLIGHT) = "Connects without probing the address first",
    MEANS(SANDBOXED) = "Runs the server in a sandbox",
    MEANS(EXECUTION_HOST) = "Where the command runs",
    MEANS(PROXY) = "A proxy or a socket through which the server is reached",
    MEANS(CREDENTIAL_PROVIDER) = "A cloud account that supplies the token",
    MEANS(CERTIFICATE_FILES) = "The client's TLS certificate and its key",
    MEANS(OAUTH_ENABLED) = "Whether to log in with OAuth",
    MEANS(OAUTH_SECRET_VARIABLE) = "The name of the variable that holds the OAuth client's secret",
    MEANS(WEBSOCKET) = "The server's WebSocket address",
};

static bool is_switch(const mcps__key *key)
{
    return key->type == MCPS__TYPE_BOOLEAN || key->type == MCPS__TYPE_BOOLISH ||
           key->type == MCPS__TYPE_TRUTHY ||
           (key->type == MCPS__TYPE_SPECIAL && mcpu_is(mcps_cstr(key->example), "true"));
}

static void put_new_words(mcpu_buf *out, mcps_str words)
{
    for (mcps_str word; mcpu_next_word(&words, " ", &word);)
        if (!mcpu_in(word, mcpu_buf_cstr(out)))
            mcpu_putf(out, "%.*s ", MCPU_SHOW(word));
}

void mcpl_put_words(mcpu_buf *out, const mcps__dialect *dialect, const mcps__key *key)
{
    mcps_str example = mcps_cstr(key->example);

    put_new_words(out, mcps_cstr(key->choices));
    for (size_t i = 0; key->field == MCPS_FIELD_TRANSPORT && i <= MCPS_TRANSPORT_OTHER; i++)
        put_new_words(out, mcps_cstr(dialect->transport_words[i]));
    if (is_switch(key) || (key->flags & MCPS__KEY_OR_TRUE))
        mcpu_puts(out, "true ");
    if (is_switch(key) || (key->flags & MCPS__KEY_OR_FALSE))
        mcpu_puts(out, "false ");
    /* A key of a special type lists no choices, but its example may be a word that it takes. */
    if (key->type == MCPS__TYPE_SPECIAL && key->field != MCPS_FIELD_COMMAND &&
        mcpu_span(example, MCPU_LOWER_CASE) == example.size)
        put_new_words(out, example);
}

static bool is_time(mcps_field field)
{
    return field == MCPS_FIELD_TIMEOUT || field == MCPS_FIELD_CONNECT_TIMEOUT ||
           (field >= MCPS_FIELD_KEEPALIVE_INTERVAL && field <= MCPS_FIELD_MAX_LIFETIME);
}

void mcpl_put_key_type(mcpu_buf *out, const mcps__key *key)
{
    static const char *const names[MCPS__TYPE_SPECIAL + 1] = {
        [MCPS__TYPE_STRING_LIST] = "list of strings",
        [MCPS__TYPE_STRING_MAP] = "mapping of strings",
        [MCPS__TYPE_SECTION] = "mapping",
        [MCPS__TYPE_NUMBER] = "number",
        [MCPS__TYPE_INTEGER] = "integer",
        [MCPS__TYPE_LIST] = "list",
        [MCPS__TYPE_MAP] = "mapping",
        [MCPS__TYPE_ANY] = "any value"};
    bool is_list = mcpu_starts(mcps_cstr(key->example), "[");

    mcpu_puts(out, is_switch(key)     ? "boolean"
                   : names[key->type] ? names[key->type]
                   : is_list          ? names[MCPS__TYPE_STRING_LIST]
                                      : "string");
    if ((key->flags & MCPS__KEY_MILLISECONDS) || is_time(key->field))
        mcpu_puts(out, key->flags & MCPS__KEY_MILLISECONDS ? ", in milliseconds" : ", in seconds");
    if (key->flags & (MCPS__KEY_STDIO_ONLY | MCPS__KEY_HTTP_ONLY))
        mcpu_putf(out, ", for a %s server", key->flags & MCPS__KEY_HTTP_ONLY ? "remote" : "local");
}

/* False if it is not known. */
static bool put_default(mcpu_buf *out, const mcps__dialect *dialect, const mcpl_meaning *setting)
{
    mcps_str rest = mcps_cstr(setting->is_in_entry ? dialect->defaults : NULL);

    for (mcps_str pair; mcpu_next_word(&rest, " ", &pair);) {
        mcps_str path = mcpu_before(pair, '=');
        size_t name = mcpu_find_any(path, ".") + 1;

        if (mcpu_is(mcpu_from(path, name), setting->key->name) &&
            mcpu_is(mcpu_slice(path, 0, name - (name > 0)),
                    setting->section ? setting->section->name : "")) {
            mcpu_putf(out, "The default is `%.*s`. ", MCPU_SHOW(mcpu_from(pair, path.size + 1)));
            return true;
        }
    }
    return false;
}

static void put_values(mcpu_buf *out, const mcps__dialect *dialect, const mcps__key *key,
                       bool has_default)
{
    static const char *const untyped[] = {"is taken for Streamable HTTP", "may be HTTP or SSE",
                                          "is taken for SSE", "is invalid"};
    mcpu_buf words = mcpu_buf_make(&out->allocator);
    const char *before = "It takes ";

    mcpl_put_words(&words, dialect, key);

    mcps_str rest = mcpu_buf_text(&words);
    for (mcps_str word; !is_switch(key) && mcpu_next_word(&rest, " ", &word); before = ", ")
        mcpu_putf(out, "%s%s`%.*s`", before, key->children ? "a mapping or " : "", MCPU_SHOW(word));
    if (*before == ',')
        mcpu_puts(out, ". ");
    else if (key->example && !has_default && !is_switch(key) &&
             !mcpu_has(mcps_cstr(key->example), "\"first\"") &&
             strcmp(key->example, "\"text\"") != 0)
        mcpu_putf(out, "For example, `%s`. ", key->example);
    mcpu_buf_fail(out, mcpu_buf_finish(&words));
    if (key->field == MCPS_FIELD_TRANSPORT && !dialect->is_any_client)
        mcpu_putf(out, "Without it, an address %s. ", untyped[dialect->untyped_url]);
    if (key->least > 0)
        mcpu_putf(out, "The least is %ld. ", (long)key->least);
    if (key->most > 0)
        mcpu_putf(out, "The most is %lld. ", (long long)key->most);
}

static void put_use(mcpu_buf *out, const mcps__dialect *dialect, const mcps__key *key)
{
    const mcps__key *usual = mcps__key_for(dialect, key->field, NULL);
    const mcps__variable_syntax *variables = &dialect->variables;

    if ((key->flags & MCPS__KEY_REQUIRED) && !(key->flags & MCPS__KEY_NOW_OPTIONAL))
        mcpu_puts(out, "It is required. ");
    if (key->needs)
        mcpu_putf(out, "It needs `%s` beside it. ", key->needs);
    if ((key->flags & MCPS__KEY_ALIAS) && usual)
        mcpu_putf(out,
                  key->flags & MCPS__KEY_WINS ? "It wins over `%s`. " : "The usual key is `%s`. ",
                  usual->name);
    if (key->flags & MCPS__KEY_RECENT)
        mcpu_puts(out, "Only the latest releases read it. ");
    if (key->flags & MCPS__KEY_SECRET)
        mcpu_puts(out, "It is a credential, so keep it out of version control. ");
    if (key->field == MCPS_FIELD_INCLUDE || key->field == MCPS_FIELD_EXCLUDE)
        mcpu_puts(out, dialect->filters.take_globs ? "Globs work. " : "Globs do not work. ");
    if (key->field < MCPS_FIELD_COMMAND || key->field == MCPS_FIELD_TRANSPORT ||
        key->field > MCPS_FIELD_HEADERS || dialect->is_any_client)
        return;
    if (mcps__expands_in(dialect, key->field) && variables->open)
        mcpu_putf(out, "`%sNAME%s` is expanded here. ", variables->open, variables->close);
    else if (!variables->unconfirmed && !dialect->faults_unconfirmed)
        mcpu_puts(out, "No variable is expanded here. ");
}

static void put_reaction(mcpu_buf *out, const mcps__dialect *dialect, const mcps__key *key)
{
    static const char *const sources[] = {"its documents or its source", "recorded runs of it",
                                          "its users' reports", "none"};
    mcps_value wrong = {MCPS_STRING, .size = 1, .text = "x"};
    mcps__reaction reaction = mcpl_on_wrong(&(mcpl_run){.dialect = dialect},
                                            &(mcpl_setting){.written = &wrong, .spec = key});

    /* A client that validates nothing has no one way with a wrong value. */
    if (dialect->faults_unconfirmed || dialect->is_any_client)
        mcpu_putf(out, "What %s does with a wrong value is not confirmed.", dialect->client);
    else if (!reaction.effect || key->type == MCPS__TYPE_ANY ||
             (dialect->coerces_values && !key->on_wrong.effect))
        mcpu_putf(out, "%s reads this key.", dialect->client);
    else
        mcpu_putf(out, "With a wrong value, %s %s.",
                  reaction.only_in ? reaction.only_in : dialect->client,
                  mcpl_reaction_words(reaction));
    if (!dialect->faults_unconfirmed && !dialect->is_any_client)
        mcpu_putf(out, " Evidence for this client: %s.", sources[dialect->evidence]);
}

void mcpl_put_key_help(mcpu_buf *out, const mcps__dialect *dialect, const mcpl_meaning *setting)
{
    const mcps__key *key = setting->key;
    size_t start = out->size;

    if (key->flags & MCPS__KEY_REFUSED) {
        mcpu_putf(out, "%s refuses this key: %s.", dialect->client, key->example);
        return;
    }
    if (key->flags & MCPS__KEY_IGNORED) {
        mcpu_putf(out, "%s ignores this key.", dialect->client);
        return;
    }
    if (meanings[key->field])
        mcpu_putf(out, "%s. ", meanings[key->field]);
    put_values(out, dialect, key, put_default(out, dialect, setting));
    put_use(out, dialect, key);
    if (out->size > start) {
        mcpu_truncate(out, out->size - 1);
        mcpu_puts(out, "\n\n");
    }
    if (key->flags & MCPS__KEY_UNCONFIRMED)
        mcpu_putf(out, "People write this key, but no source says that %s reads it.",
                  dialect->client);
    else
        put_reaction(out, dialect, key);
}
