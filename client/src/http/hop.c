#include "http/hop.h"

#include "base/files.h"
#include "base/system.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_HEADER_BYTES = 256 << 10,
    MAX_TLS_FILE = 16 << 20,
    MAX_REDIRECT_BODY = 64 << 10,
    /* Common servers drop a connection after 5 s of rest. A POST that meets the drop cannot be
     * repeated, so such a connection is not used. */
    MAX_REST_SECONDS = 3
};

/* ---- The request's headers ---- */

static mcps_str name_of(const char *header)
{
    return mcpu_before(mcps_cstr(header), ':');
}

static bool has_header_from(const mcpc__strings *headers, size_t start, mcps_str name)
{
    for (size_t i = start; i < headers->count; i++)
        if (mcpu_same_nocase(name_of(headers->items[i]), name))
            return true;
    return false;
}

static bool frames_the_body(mcps_str name)
{
    return mcpu_same_nocase(name, mcps_cstr("Content-Length")) ||
           mcpu_same_nocase(name, mcps_cstr("Transfer-Encoding")) ||
           mcpu_same_nocase(name, mcps_cstr("Expect"));
}

static bool add_line(mcpc__hop *hop, const char *line)
{
    struct curl_slist *longer = line ? curl_slist_append(hop->headers, line) : NULL;

    if (longer)
        hop->headers = longer;
    return longer != NULL;
}

/* To libcurl "Name:" means none of that name, and "Name;" an empty value. */
static bool list_headers(mcpc__fetch *fetch)
{
    size_t first = fetch->left_origin ? fetch->private_count : 0;
    bool ok = add_line(&fetch->hop, "Expect:");

    if (ok && !has_header_from(&fetch->headers, first, mcps_cstr("Content-Type")))
        ok = add_line(&fetch->hop, "Content-Type:");
    for (size_t i = first; ok && i < fetch->headers.count; i++) {
        const char *header = fetch->headers.items[i];
        mcps_str name = name_of(header);

        if (frames_the_body(name) || has_header_from(&fetch->headers, i + 1, name))
            continue;
        if (mcpu_trim_ascii(mcps_cstr(header + name.size + 1)).size) {
            ok = add_line(&fetch->hop, header);
        } else {
            char *empty = mcpc__format("%.*s;", MCPU_SHOW(name));

            ok = add_line(&fetch->hop, empty);
            free(empty);
        }
    }
    return ok;
}

/* ---- libcurl's callbacks, which only take note ---- */

static void note_event(mcpc__fetch *fetch)
{
    if (!mcpc__is_linked(&fetch->link))
        mcpc__append(&fetch->http->eventful, &fetch->link);
}

static const char *refusal_of(const mcpc__fetch *fetch, mcpc__reach reach)
{
    if (mcpc__host_of(fetch->http->client)->loopback_only && reach != MCPC__REACH_LOOPBACK)
        return "only loopback addresses are allowed";
    if (fetch->options.public_only && reach < MCPC__REACH_PUBLIC)
        return "a public server may not send requests to a private address";
    return NULL;
}

static int port_of(const struct curl_sockaddr *address)
{
    struct sockaddr_in head; /* both families keep the port in one place */

    memcpy(&head, &address->addr, sizeof head);
    return ntohs(head.sin_port);
}

static curl_socket_t open_socket(void *user, curlsocktype purpose, struct curl_sockaddr *address)
{
    mcpc__fetch *fetch = user;
    /* Another port can only be a proxy's, which the user chose and which may well be private. */
    bool is_proxy = port_of(address) != fetch->hop.place.port;
    const char *refusal =
        refusal_of(fetch, is_proxy ? MCPC__REACH_UNKNOWN : mcpc__reach_of_address(&address->addr));

    (void)purpose;
    if (!refusal)
        return mcpc__socket(address->family, address->socktype, address->protocol);
    fetch->hop.refusal = refusal;
    return CURL_SOCKET_BAD;
}

bool mcpc__is_safe_method(const char *method)
{
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
}

/* When a reused connection dies unanswered, libcurl sends the request again on a new one. */
static int before_sending(void *user, char *peer, char *local, int peer_port, int local_port)
{
    mcpc__fetch *fetch = user;

    (void)local, (void)local_port;
    fetch->hop.reach =
        mcpc__reach_of_host(peer_port == fetch->hop.place.port ? peer : fetch->hop.place.host);
    if (fetch->hop.sends++ && !mcpc__is_safe_method(fetch->method))
        return CURL_PREREQFUNC_ABORT;
    fetch->was_sent = true;
    fetch->hop.refusal = NULL;
    return CURL_PREREQFUNC_OK;
}

static size_t on_header_line(char *line, size_t one, size_t size, void *user)
{
    mcpc__fetch *fetch = user;
    mcpc__hop *hop = &fetch->hop;
    long status = 0;

    (void)one;
    hop->header_bytes += size;
    if (hop->header_bytes > MAX_HEADER_BYTES) {
        hop->excess = "headers are";
        return CURL_WRITEFUNC_ERROR;
    }
    if (hop->status || !size || (line[0] != '\r' && line[0] != '\n'))
        return size;
    curl_easy_getinfo(hop->easy, CURLINFO_RESPONSE_CODE, &status);
    if (status < 200)
        return size;
    hop->status = (int)status;
    hop->is_redirect = fetch->options.follows_redirects &&
                       ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
                       mcpc__fetch_header(fetch, "Location").size;
    note_event(fetch);
    return size;
}

/* libcurl reads a bounded amount in a turn and nothing is inflated, so what waits for on_data is
 * bounded too. */
static size_t on_body_bytes(char *bytes, size_t one, size_t size, void *user)
{
    mcpc__fetch *fetch = user;
    mcpc__hop *hop = &fetch->hop;

    (void)one;
    if (hop->is_redirect) {
        hop->skipped_bytes += size;
        return hop->skipped_bytes > MAX_REDIRECT_BODY ? CURL_WRITEFUNC_ERROR : size;
    }
    if (!fetch->options.on_data && size > fetch->options.max_body - fetch->body.size) {
        hop->excess = "body is";
        return CURL_WRITEFUNC_ERROR;
    }
    mcpu_put(&fetch->body, (mcps_str){bytes, size});
    note_event(fetch);
    return fetch->body.status ? CURL_WRITEFUNC_ERROR : size;
}

void mcpc__hop_on_transfer_end(CURL *easy, CURLcode code)
{
    void *user = NULL;

    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &user);

    mcpc__fetch *fetch = user;
    fetch->hop.has_ended = true;
    fetch->hop.code = code;
    note_event(fetch);
}

/* ---- One hop ---- */

/* Counts, in `faults`, the options that libcurl does not take. */
#define SET(option, value) (faults += curl_easy_setopt(fetch->hop.easy, option, value) != CURLE_OK)

static bool set_connection(mcpc__fetch *fetch)
{
    int64_t timeout = fetch->options.connect_timeout;
    int faults = 0;

    SET(CURLOPT_URL, fetch->url);
    SET(CURLOPT_PROTOCOLS_STR, "http,https");
    /* One exchange to a connection: closing it cancels that one, and disturbs no other. */
    SET(CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    SET(CURLOPT_NOSIGNAL, 1L);
    /* Leaves a slow name look-up to finish by itself, where libcurl would wait for it. */
    SET(CURLOPT_QUICK_EXIT, 1L);
    SET(CURLOPT_CONNECTTIMEOUT_MS, (long)(timeout < INT_MAX ? timeout : INT_MAX));
    SET(CURLOPT_TCP_KEEPALIVE, 1L);
    SET(CURLOPT_MAXAGE_CONN, (long)MAX_REST_SECONDS);
    /* An open connection has not been through the check of its address. */
    SET(CURLOPT_FRESH_CONNECT, (long)fetch->options.public_only);
    SET(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    if (mcpc__reach_of_host(fetch->hop.place.host) == MCPC__REACH_LOOPBACK)
        SET(CURLOPT_PROXY, "");
    return !faults;
}

static bool set_tls(mcpc__fetch *fetch)
{
    const mcpc__tls *tls = &fetch->tls;
    int faults = 0;

    if (tls->skips_verification) {
        SET(CURLOPT_SSL_VERIFYPEER, 0L);
        SET(CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (tls->ca_bundle) {
        SET(CURLOPT_CAINFO, tls->ca_bundle);
        /* Not every TLS library has this option. */
        if (!fetch->options.keeps_system_roots && !fetch->left_origin)
            curl_easy_setopt(fetch->hop.easy, CURLOPT_CAPATH, NULL);
    }
    if (tls->certificate && !fetch->left_origin) {
        SET(CURLOPT_SSLCERT, tls->certificate);
        SET(CURLOPT_SSLKEY, tls->key);
        /* Without one, OpenSSL would ask on the terminal. */
        SET(CURLOPT_KEYPASSWD, tls->passphrase ? tls->passphrase : "");
    }
    return !faults;
}

static bool set_request(mcpc__fetch *fetch)
{
    char *agent = mcpc__format("mcp-client/%s", mcps_version());
    int faults = !agent || !list_headers(fetch);

    SET(CURLOPT_USERAGENT, agent);
    SET(CURLOPT_HTTPHEADER, fetch->hop.headers);
    SET(CURLOPT_CUSTOMREQUEST, fetch->method);
    SET(CURLOPT_NOBODY, (long)(strcmp(fetch->method, "HEAD") == 0));
    if (fetch->request_body.size || strcmp(fetch->method, "POST") == 0) {
        SET(CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)fetch->request_body.size);
        SET(CURLOPT_POSTFIELDS, mcpu_buf_text(&fetch->request_body).data);
    }
    free(agent);
    return !faults;
}

static bool set_callbacks(mcpc__fetch *fetch)
{
    int faults = 0;

    SET(CURLOPT_PRIVATE, fetch);
    SET(CURLOPT_ERRORBUFFER, fetch->hop.error);
    SET(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    SET(CURLOPT_OPENSOCKETDATA, fetch);
    SET(CURLOPT_PREREQFUNCTION, before_sending);
    SET(CURLOPT_PREREQDATA, fetch);
    SET(CURLOPT_HEADERFUNCTION, on_header_line);
    SET(CURLOPT_HEADERDATA, fetch);
    SET(CURLOPT_WRITEFUNCTION, on_body_bytes);
    SET(CURLOPT_WRITEDATA, fetch);
    return !faults;
}

mcpc_status mcpc__hop_fail(const mcpc__fetch *fetch, mcpc__failure *failure, mcpc_status status,
                           unsigned flags, const char *cause)
{
    const mcpc__url *place = &fetch->hop.place;

    return mcpc__fail(failure, status, flags | (fetch->was_sent ? 0 : MCPC__UNSENT), "%s %s%s: %s",
                      fetch->method, place->origin, place->path, cause);
}

/* libcurl opens them anew for each connection, on this thread, and would wait for a pipe. */
static mcpc_status check_tls_files(const mcpc__fetch *fetch, mcpc__failure *failure)
{
    const char *const files[][2] = {{"CA bundle", fetch->tls.ca_bundle},
                                    {"client certificate", fetch->tls.certificate},
                                    {"client key", fetch->tls.key}};

    for (size_t i = 0; i < MCPU_COUNT(files); i++) {
        int error = files[i][1] ? mcpc__check_file(files[i][1], MAX_TLS_FILE) : 0;

        if (mcpc__is_wrong_kind(error) || error == EFBIG) {
            mcpc__fail(failure, MCPC_ERR_CONFIG, 0, "the %s cannot be used: %s", files[i][0],
                       mcpc__file_error(error));
            return mcpc__hop_fail(fetch, failure, MCPC_ERR_CONFIG, MCPC__PERMANENT,
                                  failure->message);
        }
    }
    return MCPC_OK;
}

mcpc_status mcpc__hop_start(mcpc__fetch *fetch, mcpc__failure *failure)
{
    mcpc__hop *hop = &fetch->hop;

    if (!mcpc__url_split(&hop->place, fetch->url))
        return mcpc__fail_nomem(failure);

    /* By name first: a proxy hides the address, and a look-up would itself leave the machine. */
    const char *refusal = refusal_of(fetch, mcpc__reach_of_host(hop->place.host));
    if (refusal)
        return mcpc__hop_fail(fetch, failure, MCPC_ERR_TRANSPORT, MCPC__PERMANENT, refusal);
    if (check_tls_files(fetch, failure) != MCPC_OK)
        return failure->status;
    hop->easy = curl_easy_init();
    hop->is_pooled = hop->easy && set_connection(fetch) && set_tls(fetch) && set_request(fetch) &&
                     set_callbacks(fetch) && mcpc__pool_add(fetch->http->pool, hop->easy);
    if (!hop->is_pooled)
        return mcpc__hop_fail(fetch, failure, MCPC_ERR_SYSTEM, 0,
                              "libcurl cannot set the request up");
    return MCPC_OK;
}

void mcpc__hop_leave_pool(mcpc__fetch *fetch)
{
    if (fetch->hop.is_pooled)
        mcpc__pool_remove(fetch->http->pool, fetch->hop.easy);
    fetch->hop.is_pooled = false;
    mcpc__unlink(&fetch->link);
}

void mcpc__hop_end(mcpc__fetch *fetch)
{
    mcpc__hop_leave_pool(fetch);
    curl_easy_cleanup(fetch->hop.easy);
    curl_slist_free_all(fetch->hop.headers);
    mcpc__url_dispose(&fetch->hop.place);
    fetch->hop = (mcpc__hop){0};
}

mcpc_status mcpc__hop_outcome(const mcpc__fetch *fetch, mcpc__failure *failure)
{
    const mcpc__hop *hop = &fetch->hop;
    /* libcurl quotes a proxy's address, password and all, when it cannot use it. */
    const char *cause =
        hop->error[0] && !strchr(hop->error, '@') ? hop->error : curl_easy_strerror(hop->code);
    long error = 0;

    if (hop->code == CURLE_OK && hop->status)
        return MCPC_OK;
    if (hop->code == CURLE_OUT_OF_MEMORY || fetch->body.status)
        return mcpc__fail_nomem(failure);
    if (hop->refusal)
        return mcpc__hop_fail(fetch, failure, MCPC_ERR_TRANSPORT, MCPC__PERMANENT, hop->refusal);
    if (hop->excess) {
        mcpc__fail(failure, MCPC_ERR_LIMIT, 0, "the response's %s too large", hop->excess);
        return mcpc__hop_fail(fetch, failure, MCPC_ERR_LIMIT, 0, failure->message);
    }
    if (hop->code == CURLE_SSL_CERTPROBLEM || hop->code == CURLE_SSL_CACERT_BADFILE) {
        mcpc__fail(failure, MCPC_ERR_CONFIG, 0, "the %s cannot be used: %s",
                   hop->code == CURLE_SSL_CERTPROBLEM ? "client certificate or its key"
                                                      : "CA bundle",
                   cause);
        return mcpc__hop_fail(fetch, failure, MCPC_ERR_CONFIG, MCPC__PERMANENT, failure->message);
    }
    curl_easy_getinfo(hop->easy, CURLINFO_OS_ERRNO, &error);
    if (hop->code == CURLE_OK || hop->code == CURLE_GOT_NOTHING ||
        hop->code == CURLE_ABORTED_BY_CALLBACK ||
        (hop->code == CURLE_COULDNT_CONNECT && hop->sends))
        cause = "the connection closed before a response came";
    else if (hop->code == CURLE_COULDNT_CONNECT && error)
        cause = uv_strerror(uv_translate_sys_error((int)error));
    return mcpc__hop_fail(fetch, failure, MCPC_ERR_TRANSPORT, 0, cause);
}
