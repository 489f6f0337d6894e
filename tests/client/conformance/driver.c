/* The client that the official conformance tool runs. It uses the public API alone: the tool names
 * a scenario, and this does what a host would do there. */
#include <mcpclient.h>
#include <mcpschema/io.h>

#include <curl/curl.h>
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SERVER "mock"
#define COUNT(array) (sizeof(array) / sizeof(array)[0])

static mcpc_client *client;
static json_t *context;
static mcpc_status outcome;

static void check(mcpc_status status, const char *error)
{
    if (status == MCPC_OK)
        return;
    fprintf(stderr, "failed with %s: %s\n", mcpc_status_name(status), error);
    outcome = status;
}

static void run(mcpc_request *request)
{
    mcpc_status status = mcpc_wait(request);

    check(status, mcpc_result_error(request));
    mcpc_request_free(request);
}

static bool write_to_file(void *file, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

/* A new string: {"KEY": value}. */
static char *wrap(const char *key, const mcps_value *value)
{
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    if (!file)
        abort();
    fprintf(file, "{\"%s\":", key);
    mcps_write_json(value, MCPS_FORMAT_COMPACT, (mcps_sink){write_to_file, file}, NULL);
    fputc('}', file);
    fclose(file);
    return text;
}

static bool is(const mcps_value *value, const char *text)
{
    return mcps_text(value).size == strlen(text) &&
           memcmp(mcps_text(value).data, text, strlen(text)) == 0;
}

/* ---- The user ---- */

static pthread_t browsers[8];
static size_t browser_count;

static size_t discard(char *bytes, size_t one, size_t size, void *user)
{
    (void)bytes, (void)one, (void)user;
    return size;
}

/* The mock issuers consent at once, so the user has only to paste where they redirect to. */
static void *browse(void *question)
{
    mcps_str text = mcps_text(mcps_get(mcpc_question_params(question), "url"));
    char *url = strndup(text.data, text.size), *redirect = NULL;
    CURL *easy = curl_easy_init();

    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, discard);
    if (url && strncmp(url, "http://localhost:", strlen("http://localhost:")) == 0 &&
        curl_easy_perform(easy) == CURLE_OK)
        curl_easy_getinfo(easy, CURLINFO_REDIRECT_URL, &redirect);

    json_t *answer = json_pack("{s:s}", "redirect", redirect);
    char *spelt = json_dumps(answer, 0);
    if (spelt)
        mcpc_answer(question, spelt);
    else
        mcpc_refuse(question, "the issuer did not redirect");
    free(spelt);
    json_decref(answer);
    curl_easy_cleanup(easy);
    free(url);
    return NULL;
}

static void on_login(void *user, mcpc_question *question)
{
    (void)user;
    if (browser_count < COUNT(browsers) &&
        pthread_create(&browsers[browser_count], NULL, browse, question) == 0)
        browser_count++;
    else
        mcpc_refuse(question, "too many logins");
}

static void on_elicitation(void *user, mcpc_question *question)
{
    const mcps_value *form = mcps_get(mcpc_question_params(question), "requestedSchema");

    (void)user;
    mcpc_answer(question, mcps_get(mcps_get(form, "properties"), "confirmed")
                              ? "{\"action\":\"accept\",\"content\":{\"confirmed\":true}}"
                              : "{\"action\":\"accept\",\"content\":{}}");
}

static void on_roots(void *user, mcpc_question *question)
{
    (void)user;
    mcpc_answer(question, "{\"roots\":[]}");
}

static void on_sampling(void *user, mcpc_question *question)
{
    (void)user;
    mcpc_refuse(question, "there is no model");
}

static void on_event(void *user, mcpc_event event, const char *server, const char *text,
                     const mcps_value *data)
{
    (void)user, (void)server, (void)data;
    if (event <= MCPC_EVENT_ERROR)
        fprintf(stderr, "log: %s\n", text);
}

/* ---- The host ---- */

static void call(const char *tool, const char *arguments)
{
    run(mcpc_call(client, SERVER, tool, arguments));
}

static void only_connect(const mcps_value *tools)
{
    (void)tools;
}

static void add_numbers(const mcps_value *tools)
{
    (void)tools;
    call("add_numbers", "{\"a\":2,\"b\":3}");
}

static void call_each(const mcps_value *tools, const char *arguments)
{
    for (size_t i = 0; i < mcps_count(tools); i++) {
        mcps_str text = mcps_text(mcps_get(mcps_at(tools, i), "name"));
        char *name = strndup(text.data, text.size);

        if (!mcps_get(mcps_at(tools, i), "generated"))
            call(name, arguments);
        free(name);
    }
}

static void call_all(const mcps_value *tools)
{
    call_each(tools, "{}");
}

static void call_all_with_region(const mcps_value *tools)
{
    call_each(tools, "{\"region\":\"us-west1\"}");
}

static void use_each(const char *listing, const char *items, const char *method, const char *key)
{
    mcpc_request *request = mcpc_send(client, SERVER, listing, NULL);
    mcpc_status status = mcpc_wait(request);
    const mcps_value *list = mcps_get(mcpc_result_raw(request), items);

    check(status, mcpc_result_error(request));
    for (size_t i = 0; i < mcps_count(list); i++) {
        char *params = wrap(key, mcps_get(mcps_at(list, i), key));

        run(mcpc_send(client, SERVER, method, params));
        free(params);
    }
    mcpc_request_free(request);
}

static void use_everything(const mcps_value *tools)
{
    call_all(tools);
    use_each("resources/list", "resources", "resources/read", "uri");
    use_each("prompts/list", "prompts", "prompts/get", "name");
}

static void call_as_told(const mcps_value *tools)
{
    json_t *calls = json_object_get(context, "toolCalls");

    (void)tools;
    for (size_t i = 0; i < json_array_size(calls); i++) {
        char *arguments = json_dumps(json_object_get(json_array_get(calls, i), "arguments"), 0);

        call(json_string_value(json_object_get(json_array_get(calls, i), "name")), arguments);
        free(arguments);
    }
}

static void echo_schema(const mcps_value *tools)
{
    for (size_t i = 0; i < mcps_count(tools); i++) {
        if (!is(mcps_get(mcps_at(tools, i), "name"), "json_schema_2020_12_tool"))
            continue;

        char *arguments = wrap("schema", mcps_get(mcps_at(tools, i), "inputSchema"));
        call("json_schema_echo", arguments);
        free(arguments);
    }
}

/* The first whose name is a prefix of the scenario's applies. Those without a part to play need
 * extensions that the client does not have. */
static const struct scenario {
    const char *name;
    void (*play)(const mcps_value *tools);
} scenarios[] = {
    {"auth/dpop", NULL},
    {"auth/enterprise-managed-authorization", NULL},
    {"auth/wif-jwt-bearer", NULL},
    {"sep-2640-", NULL},
    {"initialize", only_connect},
    {"request-metadata", only_connect},
    {"json-schema-ref-no-deref", only_connect},
    {"tools_call", add_numbers},
    {"http-standard-headers", use_everything},
    {"http-custom-headers", call_as_told},
    {"http-invalid-tool-headers", call_all_with_region},
    {"json-schema-2020-12-preservation", echo_schema},
    {"", call_all},
};

static char key_path[] = "key-XXXXXX";

static json_t *oauth_section(const char *scenario)
{
    const char *key = json_string_value(json_object_get(context, "private_key_pem"));
    int fd = key ? mkstemp(key_path) : -1;

    if (key && (fd < 0 || write(fd, key, strlen(key)) < 0 || close(fd) != 0))
        abort();
    return json_pack(
        "{s:s,s:s*,s:s*,s:O*,s:O*,s:O*,s:O*}", "client_metadata_url",
        "https://conformance-test.local/client-metadata.json", "grant_type",
        strstr(scenario, "client-credentials") ? "client_credentials" : NULL, "private_key",
        key ? key_path : NULL, "client_id", json_object_get(context, "client_id"), "client_secret",
        json_object_get(context, "client_secret"), "issuer", json_object_get(context, "issuer"),
        "signing_algorithm", json_object_get(context, "signing_algorithm"));
}

static void set_up(const char *scenario, const char *revision, const char *url)
{
    bool needs_oauth = strncmp(scenario, "auth/", strlen("auth/")) == 0;
    json_t *entry = json_pack("{s:s,s:b,s:s*,s:o*}", "url", url, "skip_preflight", 1, "auth",
                              needs_oauth ? "oauth" : NULL, "oauth",
                              needs_oauth ? oauth_section(scenario) : NULL);
    char *text = json_dumps(entry, 0);

    if (mcpc_new(&client) || mcpc_set(client, MCPC_LOOPBACK_ONLY, "1") ||
        mcpc_set(client, MCPC_PROTOCOL, revision) || mcpc_on_event(client, on_event, NULL) ||
        mcpc_on_question(client, MCPC_ASK_LOGIN, on_login, NULL) ||
        mcpc_on_question(client, MCPC_ASK_ELICITATION, on_elicitation, NULL) ||
        mcpc_on_question(client, MCPC_ASK_ROOTS, on_roots, NULL) ||
        mcpc_on_question(client, MCPC_ASK_SAMPLING, on_sampling, NULL) ||
        mcpc_add_server(client, SERVER, text))
        check(MCPC_ERR_CONFIG, mcpc_last_error());
    free(text);
    json_decref(entry);
}

static void play(const struct scenario *scenario)
{
    mcps_doc *servers = NULL, *tools = NULL;

    run(mcpc_discover(client));
    if (mcpc_get_servers(&servers, client) || mcpc_get_tools(&tools, client, "none"))
        check(MCPC_ERR_NOMEM, mcpc_last_error());
    else if (!is(mcps_get(mcps_at(mcps_doc_root(servers), 0), "status"), "connected"))
        check(MCPC_ERR_UNAVAILABLE, "the server is not connected");
    else
        scenario->play(mcps_doc_root(tools));
    mcps_doc_release(servers);
    mcps_doc_release(tools);
}

int main(int argc, char **argv)
{
    const char *name = getenv("MCP_CONFORMANCE_SCENARIO");
    const char *details = getenv("MCP_CONFORMANCE_CONTEXT");
    const struct scenario *scenario = scenarios;

    if (argc != 2 || !name) {
        fputs("usage: conformance client --command THIS-PROGRAM ...\n", stderr);
        return 2;
    }
    while (strncmp(name, scenario->name, strlen(scenario->name)) != 0)
        scenario++;
    if (!scenario->play) {
        puts("not implemented");
        return 1;
    }
    curl_global_init(CURL_GLOBAL_DEFAULT);
    context = details ? json_loads(details, JSON_ALLOW_NUL, NULL) : NULL;
    set_up(name, getenv("MCP_CONFORMANCE_PROTOCOL_VERSION"), argv[1]);
    if (outcome == MCPC_OK)
        play(scenario);
    mcpc_free(client);
    while (browser_count)
        pthread_join(browsers[--browser_count], NULL);
    if (json_object_get(context, "private_key_pem"))
        unlink(key_path);
    json_decref(context);
    puts(outcome == MCPC_OK ? "done" : "stopped");
    return outcome != MCPC_OK;
}
