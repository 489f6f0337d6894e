#include "transport/http.h"

#include "transport/address.h"
#include "transport/http_pool.h"
#include "transport/url.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REDIRECTS = 10,
    MAX_HEADER_BYTES = 256 << 10,
    MAX_REDIRECT_BODY = 64 << 10,
    /* Common servers drop a connection after 5 s of rest. A POST that meets the drop cannot be
     * repeated, so such a connection is not used. */
    MAX_REST_SECONDS = 3
};

struct mcpc__http {
    mcpc_client *client;
    mcpc__pool *pool;
    mcpc__link eventful; /* fetches that have something to report */
    bool is_reporting;
    bool is_freed;
};

/* One request and its response. A redirect starts the next. */
typedef struct http_hop {
    CURL *easy;
    bool is_pooled;
    struct curl_slist *headers;
    mcpc__url place;
    mcpc__reach reach;
    unsigned sends;
    size_t header_bytes;
    size_t skipped_bytes;
    int status; /* 0 until the headers are whole */
    bool is_redirect;
    bool has_ended;
    CURLcode code;
    const char *refusal; /* why an address was not connected to */
    const char *excess;  /* what went past its limit */
    char error[CURL_ERROR_SIZE];
} http_hop;

struct mcpc__fetch {
    mcpc__link link;
    mcpc__http *http;
    mcpc__fetch_options options; /* for its numbers and callbacks alone */
    char *method;
    char *url;
    mcpc__buf request_body;
    mcpc__strings headers;
    size_t private_count; /* they come first */
    mcpc__tls tls;

    http_hop hop;
    unsigned redirects;
    bool left_origin;
    bool was_sent;
    bool has_reported_headers;
    bool is_reporting;
    bool is_over;
    mcpc__buf body; /* all of it, or what on_data has yet to see */
    mcpc__strings joined_headers;
};

/* ---- The request's headers ---- */

static mcps_str name_of(const char *header)
{
    return mcpc__before(mcps_cstr(header), ':');
}

static bool is_token(mcps_str name)
{
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] <= ' ' || name.data[i] >= 0x7f ||
            strchr("\"(),/;<=>?@[\\]{}", name.data[i]))
            return false;
    return name.size > 0;
}

static mcpc_status copy_headers(mcpc__strings *to, const mcpc__strings *from,
                                mcpc__failure *failure)
{
    const unsigned flags = MCPC__PERMANENT | MCPC__UNSENT;

    if (from && from->failed)
        return mcpc__fail_nomem(failure);
    for (size_t i = 0; from && i < from->count; i++) {
        const char *header = from->items[i];
        mcps_str name = name_of(header);

        if (!header[name.size] || !is_token(name))
            return mcpc__fail(failure, MCPC_ERR_ARGUMENT, flags,
                              "a header is not of the form \"Name: value\"");
        if (strpbrk(header, "\r\n"))
            return mcpc__fail(failure, MCPC_ERR_ARGUMENT, flags,
                              "the value of the header %.*s holds a line break", MCPC__SHOW(name));
        mcpc__strings_add(to, mcps_cstr(header));
    }
    return to->failed ? mcpc__fail_nomem(failure) : MCPC_OK;
}

static bool has_header_from(const mcpc__strings *headers, size_t start, mcps_str name)
{
    for (size_t i = start; i < headers->count; i++)
        if (mcpc__same_folded(name_of(headers->items[i]), name))
            return true;
    return false;
}

static bool frames_the_body(mcps_str name)
{
    return mcpc__same_folded(name, mcps_cstr("Content-Length")) ||
           mcpc__same_folded(name, mcps_cstr("Transfer-Encoding")) ||
           mcpc__same_folded(name, mcps_cstr("Expect"));
}

static bool add_line(http_hop *hop, const char *line)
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
        if (mcpc__trim(mcps_cstr(header + name.size + 1)).size) {
            ok = add_line(&fetch->hop, header);
        } else {
            char *empty = mcpc__format("%.*s;", MCPC__SHOW(name));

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
        return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    fetch->hop.refusal = refusal;
    return CURL_SOCKET_BAD;
}

static bool is_safe_method(const char *method)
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
    if (fetch->hop.sends++ && !is_safe_method(fetch->method))
        return CURL_PREREQFUNC_ABORT;
    fetch->was_sent = true;
    fetch->hop.refusal = NULL;
    return CURL_PREREQFUNC_OK;
}

static size_t on_header_line(char *line, size_t one, size_t size, void *user)
{
    mcpc__fetch *fetch = user;
    http_hop *hop = &fetch->hop;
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
    http_hop *hop = &fetch->hop;

    (void)one;
    if (hop->is_redirect) {
        hop->skipped_bytes += size;
        return hop->skipped_bytes > MAX_REDIRECT_BODY ? CURL_WRITEFUNC_ERROR : size;
    }
    if (!fetch->options.on_data && size > fetch->options.max_body - fetch->body.size) {
        hop->excess = "body is";
        return CURL_WRITEFUNC_ERROR;
    }
    mcpc__put(&fetch->body, (mcps_str){bytes, size});
    note_event(fetch);
    return fetch->body.failed ? CURL_WRITEFUNC_ERROR : size;
}

static void on_transfer_end(CURL *easy, CURLcode code)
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
        SET(CURLOPT_POSTFIELDS, mcpc__str(&fetch->request_body).data);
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

static mcpc_status fail_at(const mcpc__fetch *fetch, mcpc__failure *failure, mcpc_status status,
                           unsigned flags, const char *cause)
{
    const mcpc__url *place = &fetch->hop.place;

    return mcpc__fail(failure, status, flags | (fetch->was_sent ? 0 : MCPC__UNSENT), "%s %s%s: %s",
                      fetch->method, place->origin, place->path, cause);
}

static mcpc_status start_hop(mcpc__fetch *fetch, mcpc__failure *failure)
{
    http_hop *hop = &fetch->hop;

    if (!mcpc__url_split(&hop->place, fetch->url))
        return mcpc__fail_nomem(failure);

    /* By name first: a proxy hides the address, and a look-up would itself leave the machine. */
    const char *refusal = refusal_of(fetch, mcpc__reach_of_host(hop->place.host));
    if (refusal)
        return fail_at(fetch, failure, MCPC_ERR_TRANSPORT, MCPC__PERMANENT, refusal);
    hop->easy = curl_easy_init();
    hop->is_pooled = hop->easy && set_connection(fetch) && set_tls(fetch) && set_request(fetch) &&
                     set_callbacks(fetch) && mcpc__pool_add(fetch->http->pool, hop->easy);
    if (!hop->is_pooled)
        return fail_at(fetch, failure, MCPC_ERR_SYSTEM, 0, "libcurl cannot set the request up");
    return MCPC_OK;
}

static void leave_pool(mcpc__fetch *fetch)
{
    if (fetch->hop.is_pooled)
        mcpc__pool_remove(fetch->http->pool, fetch->hop.easy);
    fetch->hop.is_pooled = false;
    mcpc__unlink(&fetch->link);
}

static void end_hop(mcpc__fetch *fetch)
{
    leave_pool(fetch);
    curl_easy_cleanup(fetch->hop.easy);
    curl_slist_free_all(fetch->hop.headers);
    mcpc__url_dispose(&fetch->hop.place);
    fetch->hop = (http_hop){0};
}

/* ---- Redirects ---- */

static const char *redirect_fault(const mcpc__fetch *fetch, const char *target)
{
    int status = fetch->hop.status;

    if (fetch->redirects >= MAX_REDIRECTS)
        return "there have been too many redirects";
    if (fetch->hop.place.is_https && !mcpc__starts_folded(mcps_cstr(target), "https:"))
        return "it is not encrypted";
    /* As a GET the message would be lost, and as a POST it might be acted on twice. */
    if (status < 303 && strcmp(fetch->method, "POST") == 0)
        return "only 307 and 308 pass a POST on";
    return NULL;
}

static mcpc_status refuse_redirect(const mcpc__fetch *fetch, const char *target, const char *fault,
                                   mcpc__failure *failure)
{
    char *shown = target ? mcpc__url_for_display(target) : NULL;

    mcpc__fail(failure, MCPC_ERR_TRANSPORT, 0, "the redirect (HTTP %d)%s%s is not followed: %s",
               fetch->hop.status, shown ? " to " : "", shown ? shown : "", fault);
    free(shown);
    fail_at(fetch, failure, MCPC_ERR_TRANSPORT, 0, failure->message);
    failure->http_status = fetch->hop.status;
    return failure->status;
}

static mcpc_status go_to(mcpc__fetch *fetch, const char *target, mcpc__failure *failure)
{
    fetch->left_origin = fetch->left_origin || !mcpc__same_origin(fetch->url, target);

    bool becomes_get = fetch->hop.status == 303 && !is_safe_method(fetch->method);
    char *url = mcpc__url_with_credentials(target, fetch->left_origin ? NULL : fetch->url);
    char *method = strdup(becomes_get ? "GET" : fetch->method);

    end_hop(fetch);
    free(fetch->url);
    free(fetch->method);
    fetch->url = url;
    fetch->method = method;
    fetch->redirects++;
    if (becomes_get)
        mcpc__buf_dispose(&fetch->request_body);
    return url && method ? start_hop(fetch, failure) : mcpc__fail_nomem(failure);
}

static mcpc_status follow_redirect(mcpc__fetch *fetch, mcpc__failure *failure)
{
    char *location = mcpc__copy(mcpc__fetch_header(fetch, "Location"));

    if (!location)
        return mcpc__fail_nomem(failure);

    char *target = mcpc__url_resolve(fetch->url, location);
    const char *fault =
        target ? redirect_fault(fetch, target) : "it names no http or https address";
    mcpc_status status =
        fault ? refuse_redirect(fetch, target, fault, failure) : go_to(fetch, target, failure);
    free(location);
    free(target);
    return status;
}

/* ---- Reporting ---- */

static mcpc_status outcome_of(const mcpc__fetch *fetch, mcpc__failure *failure)
{
    const http_hop *hop = &fetch->hop;
    /* libcurl quotes a proxy's address, password and all, when it cannot use it. */
    const char *cause =
        hop->error[0] && !strchr(hop->error, '@') ? hop->error : curl_easy_strerror(hop->code);
    long error = 0;

    if (hop->code == CURLE_OK && hop->status)
        return MCPC_OK;
    if (hop->code == CURLE_OUT_OF_MEMORY || fetch->body.failed)
        return mcpc__fail_nomem(failure);
    if (hop->refusal)
        return fail_at(fetch, failure, MCPC_ERR_TRANSPORT, MCPC__PERMANENT, hop->refusal);
    if (hop->excess) {
        mcpc__fail(failure, MCPC_ERR_LIMIT, 0, "the response's %s too large", hop->excess);
        return fail_at(fetch, failure, MCPC_ERR_LIMIT, 0, failure->message);
    }
    if (hop->code == CURLE_SSL_CERTPROBLEM || hop->code == CURLE_SSL_CACERT_BADFILE) {
        mcpc__fail(failure, MCPC_ERR_CONFIG, 0, "the %s cannot be used: %s",
                   hop->code == CURLE_SSL_CERTPROBLEM ? "client certificate or its key"
                                                      : "CA bundle",
                   cause);
        return fail_at(fetch, failure, MCPC_ERR_CONFIG, MCPC__PERMANENT, failure->message);
    }
    curl_easy_getinfo(hop->easy, CURLINFO_OS_ERRNO, &error);
    if (hop->code == CURLE_OK || hop->code == CURLE_GOT_NOTHING ||
        hop->code == CURLE_ABORTED_BY_CALLBACK ||
        (hop->code == CURLE_COULDNT_CONNECT && hop->sends))
        cause = "the connection closed before a response came";
    else if (hop->code == CURLE_COULDNT_CONNECT && error)
        cause = uv_strerror(uv_translate_sys_error((int)error));
    return fail_at(fetch, failure, MCPC_ERR_TRANSPORT, 0, cause);
}

static void free_fetch(mcpc__fetch *fetch)
{
    end_hop(fetch);
    free(fetch->method);
    free(fetch->url);
    free(fetch->tls.ca_bundle);
    free(fetch->tls.certificate);
    free(fetch->tls.key);
    free(fetch->tls.passphrase);
    mcpc__buf_dispose(&fetch->request_body);
    mcpc__buf_dispose(&fetch->body);
    mcpc__strings_dispose(&fetch->headers);
    mcpc__strings_dispose(&fetch->joined_headers);
    free(fetch);
}

static void report_end(mcpc__fetch *fetch, const mcpc__failure *failure)
{
    leave_pool(fetch);
    fetch->is_over = true;
    fetch->options.on_end(fetch->options.user, fetch, failure);
}

static void report(mcpc__fetch *fetch)
{
    const mcpc__fetch_options *options = &fetch->options;
    mcpc__failure failure;

    if (fetch->hop.is_redirect) {
        if (fetch->hop.has_ended && follow_redirect(fetch, &failure) != MCPC_OK)
            report_end(fetch, &failure);
        return;
    }
    if (fetch->hop.status && !fetch->has_reported_headers && options->on_headers) {
        fetch->has_reported_headers = true;
        options->on_headers(options->user, fetch);
    }
    if (!fetch->is_over && options->on_data && fetch->body.size && !fetch->body.failed) {
        options->on_data(options->user, fetch, mcpc__str(&fetch->body));
        mcpc__buf_dispose(&fetch->body);
    }
    if (!fetch->is_over && fetch->hop.has_ended)
        report_end(fetch, outcome_of(fetch, &failure) == MCPC_OK ? NULL : &failure);
}

static void report_all(void *user)
{
    mcpc__http *http = user;

    http->is_reporting = true;
    for (mcpc__link *link; (link = mcpc__pop(&http->eventful));) {
        mcpc__fetch *fetch = MCPC__OWNER(link, mcpc__fetch, link);

        fetch->is_reporting = true;
        report(fetch);
        fetch->is_reporting = false;
        if (fetch->is_over)
            free_fetch(fetch);
    }
    http->is_reporting = false;
    if (http->is_freed)
        mcpc__http_free(http);
}

/* ---- The interface ---- */

mcpc__http *mcpc__http_new(mcpc_client *client)
{
    mcpc__http *http = calloc(1, sizeof *http);

    if (http)
        http->client = client;
    return http;
}

void mcpc__http_free(mcpc__http *http)
{
    if (!http)
        return;
    http->is_freed = true;
    if (http->is_reporting)
        return;
    mcpc__pool_free(http->pool);
    free(http);
}

static bool copy_text(char **to, const char *text)
{
    *to = text ? strdup(text) : NULL;
    return *to || !text;
}

static bool copy_tls(mcpc__tls *to, const mcpc__tls *from)
{
    to->skips_verification = from->skips_verification;
    return copy_text(&to->ca_bundle, from->ca_bundle) &&
           copy_text(&to->certificate, from->certificate) && copy_text(&to->key, from->key) &&
           copy_text(&to->passphrase, from->passphrase);
}

static mcpc_status copy_request(mcpc__fetch *fetch, const mcpc__fetch_options *options,
                                mcpc__failure *failure)
{
    const char *fault = mcpc__url_fault(options->url);

    if (fault)
        return mcpc__fail(failure, MCPC_ERR_CONFIG, MCPC__PERMANENT, "the URL is invalid: %s",
                          fault);
    mcpc__put(&fetch->request_body, options->body);
    fetch->method = strdup(options->method);
    fetch->url = strdup(options->url);
    if (fetch->request_body.failed || !fetch->method || !fetch->url ||
        (options->tls && !copy_tls(&fetch->tls, options->tls)))
        return mcpc__fail_nomem(failure);

    mcpc_status status = copy_headers(&fetch->headers, options->private_headers, failure);
    fetch->private_count = fetch->headers.count;
    if (status == MCPC_OK)
        status = copy_headers(&fetch->headers, options->headers, failure);
    return status == MCPC_OK ? start_hop(fetch, failure) : status;
}

mcpc__fetch *mcpc__fetch_start(mcpc__http *http, const mcpc__fetch_options *options,
                               mcpc__failure *failure)
{
    if (!http->pool)
        http->pool = mcpc__pool_new(mcpc__loop(http->client), on_transfer_end, report_all, http);

    mcpc__fetch *fetch = http->pool ? calloc(1, sizeof *fetch) : NULL;
    if (fetch) {
        fetch->http = http;
        fetch->options = *options;
        if (copy_request(fetch, options, failure) == MCPC_OK)
            return fetch;
        free_fetch(fetch);
    } else {
        mcpc__fail_nomem(failure);
    }
    failure->flags |= MCPC__UNSENT;
    return NULL;
}

void mcpc__fetch_cancel(mcpc__fetch *fetch)
{
    if (!fetch)
        return;
    leave_pool(fetch);
    fetch->is_over = true;
    if (!fetch->is_reporting)
        free_fetch(fetch);
}

void mcpc__fetch_hand_over(mcpc__fetch *fetch, void *user)
{
    fetch->options.user = user;
}

int mcpc__fetch_status(const mcpc__fetch *fetch)
{
    return fetch->hop.status;
}

static mcps_str header_value(mcpc__fetch *fetch, const char *name, size_t index, size_t *count)
{
    struct curl_header *header;

    if (curl_easy_header(fetch->hop.easy, name, index, CURLH_HEADER, -1, &header) != CURLHE_OK)
        return mcps_cstr("");
    *count = header->amount;
    return mcpc__trim(mcps_cstr(header->value));
}

mcps_str mcpc__fetch_header(mcpc__fetch *fetch, const char *name)
{
    mcpc__strings *kept = &fetch->joined_headers;
    mcpc__buf joined = {0};
    size_t count = 0;
    mcps_str first = header_value(fetch, name, 0, &count);

    if (count < 2)
        return first;
    mcpc__put(&joined, first);
    for (size_t i = 1; i < count; i++) {
        mcpc__puts(&joined, ", ");
        mcpc__put(&joined, header_value(fetch, name, i, &count));
    }
    mcpc__strings_take(kept, mcpc__take(&joined));
    return kept->failed ? first : mcps_cstr(kept->items[kept->count - 1]);
}

mcps_str mcpc__fetch_body(const mcpc__fetch *fetch)
{
    return mcpc__str(&fetch->body);
}

mcps_str mcpc__fetch_media_type(mcpc__fetch *fetch)
{
    return mcpc__trim(mcpc__before(mcpc__fetch_header(fetch, "Content-Type"), ';'));
}

bool mcpc__fetch_is_public(const mcpc__fetch *fetch)
{
    return fetch->hop.reach >= MCPC__REACH_PUBLIC;
}

bool mcpc__fetch_left_origin(const mcpc__fetch *fetch)
{
    return fetch->left_origin;
}
