#include "osv/osv.h"

#include "base/encoding.h"
#include "base/json.h"
#include "osv/package.h"
#include "transport/http.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_ENDPOINT "https://api.osv.dev/v1/query"
#define CONNECT_LIMIT (10 * MCPC__SECOND)
#define OVERALL_LIMIT (12 * MCPC__SECOND)
#define DEFAULT_LIFETIME (3600 * MCPC__SECOND)

enum { MAX_VERDICTS = 256, MAX_REPLY = 16 << 20, SHOWN_ADVISORIES = 3, SHOWN_CHARACTERS = 100 };

typedef struct verdict {
    char *query;
    char *objection; /* empty for a clean package */
    int64_t expiry;
} verdict;

struct mcpc__osv {
    mcpc_client *client;
    verdict verdicts[MAX_VERDICTS];
    size_t count;
};

/* The packages are asked about in turn, within one limit. */
struct mcpc__osv_check {
    mcpc__osv *osv;
    const mcpc__settings *settings;
    mcpc__package packages[MCPC__MAX_PACKAGES];
    size_t count;
    size_t current;
    mcpc__buf query;
    mcpc__fetch *fetch;
    mcpc__timer start;
    mcpc__timer limit;
    void (*done)(void *user, const mcpc__failure *verdict);
    void *user;
};

static const char *endpoint_of(mcpc_client *client)
{
    const char *endpoint = mcpc__host_of(client)->osv_endpoint;

    if (!endpoint)
        endpoint = getenv("OSV_ENDPOINT");
    return endpoint && *endpoint ? endpoint : DEFAULT_ENDPOINT;
}

static bool is_off(mcpc_client *client)
{
    return mcpc__same_folded(mcps_cstr(endpoint_of(client)), mcps_cstr("off"));
}

/* ---- Verdicts ---- */

static int64_t verdict_lifetime(void)
{
    double seconds;

    if (mcpc__read_number(mcps_cstr(getenv("OSV_CHECK_CACHE_TTL")), &seconds) && seconds >= 0)
        return mcpc__from_seconds(seconds);
    return DEFAULT_LIFETIME;
}

static void drop_verdicts(mcpc__osv *osv, int64_t expired_by)
{
    size_t kept = 0;

    for (size_t i = 0; i < osv->count; i++) {
        if (osv->verdicts[i].expiry > expired_by) {
            osv->verdicts[kept++] = osv->verdicts[i];
        } else {
            free(osv->verdicts[i].query);
            free(osv->verdicts[i].objection);
        }
    }
    osv->count = kept;
}

static const char *recall(mcpc__osv *osv, mcps_str query)
{
    drop_verdicts(osv, mcpc__now(mcpc__timers_of(osv->client)));
    for (size_t i = 0; i < osv->count; i++)
        if (mcpc__is(query, osv->verdicts[i].query))
            return osv->verdicts[i].objection;
    return NULL;
}

static void remember(mcpc__osv *osv, mcps_str query, mcps_str objection)
{
    int64_t lifetime = verdict_lifetime(), now = mcpc__now(mcpc__timers_of(osv->client));
    verdict entry = {mcpc__copy(query), mcpc__copy(objection),
                     lifetime == MCPC__FOREVER ? lifetime : now + lifetime};

    drop_verdicts(osv, now);
    if (osv->count == MAX_VERDICTS)
        drop_verdicts(osv, MCPC__FOREVER);
    if (entry.query && entry.objection) {
        osv->verdicts[osv->count++] = entry;
    } else {
        free(entry.query);
        free(entry.objection);
    }
}

/* Writes nothing unless an advisory is about malware. */
static void put_objection(mcpc__buf *buf, const mcps_value *advisories)
{
    for (size_t i = 0, shown = 0; i < mcps_count(advisories) && shown < SHOWN_ADVISORIES; i++) {
        mcps_str id = mcpc__string_at(mcps_at(advisories, i), "id");
        mcps_str summary = mcpc__string_at(mcps_at(advisories, i), "summary");

        if (!mcpc__starts(id, "MAL-"))
            continue;
        mcpc__puts(buf, shown++ ? "; " : "");
        mcpc__put_printable(buf, mcpc__leading(id, SHOWN_CHARACTERS), false);
        if (summary.size) {
            mcpc__puts(buf, ": ");
            mcpc__put_printable(buf, mcpc__leading(summary, SHOWN_CHARACTERS), false);
        }
    }
}

/* ---- A check ---- */

static void finish(mcpc__osv_check *check, const mcpc__failure *denial)
{
    void (*done)(void *, const mcpc__failure *) = check->done;
    void *user = check->user;

    mcpc__osv_cancel(check);
    done(user, denial);
}

static void deny(mcpc__osv_check *check, const char *objection)
{
    const mcpc__package *package = &check->packages[check->current];
    mcpc__failure denial;

    mcpc__fail(&denial, MCPC_ERR_DENIED, MCPC__PERMANENT | MCPC__UNSENT,
               "the %s package %.*s is known malware, and was not started (%s)", package->ecosystem,
               MCPC__SHOW(package->name), objection);
    finish(check, &denial);
}

static void log_unchecked(const mcpc__osv_check *check, mcpc_event level, const char *cause)
{
    mcpc__log(check->osv->client, level, check->settings, "%.*s was not checked for malware: %s",
              MCPC__SHOW(check->packages[check->current].name), cause);
}

static void go_on(void *user);

static void on_reply(void *user, mcpc__fetch *fetch, const mcpc__failure *failure)
{
    mcpc__osv_check *check = user;
    bool is_answer = !failure && mcpc__fetch_status(fetch) / 100 == 2;
    mcps_doc *reply = is_answer ? mcpc__read_object(mcpc__fetch_body(fetch), NULL) : NULL;
    const mcps_value *advisories = reply ? mcps_get(mcps_doc_root(reply), "vulns") : NULL;
    mcpc__buf objection = {0};

    check->fetch = NULL;
    if (reply && (mcpc__is_array(advisories) || !mcpc__is_given(advisories))) {
        put_objection(&objection, advisories);
        if (!objection.failed)
            remember(check->osv, mcpc__str(&check->query), mcpc__str(&objection));
    } else {
        log_unchecked(check, MCPC_EVENT_DEBUG,
                      failure     ? failure->message
                      : is_answer ? "OSV's reply makes no sense"
                                  : "OSV answered with an error");
    }
    mcps_doc_release(reply);
    if (objection.size || objection.failed) {
        deny(check, mcpc__str(&objection).data);
    } else {
        check->current++;
        go_on(check);
    }
    mcpc__buf_dispose(&objection);
}

static void write_query(mcpc__buf *query, const mcpc__package *package)
{
    mcpc__buf_dispose(query);
    mcpc__putj(query, "{'package':{'name':%S,'ecosystem':%s}", package->name, package->ecosystem);
    if (package->version.size)
        mcpc__putj(query, ",'version':%S", package->version);
    mcpc__putc(query, '}');
}

static bool ask(mcpc__osv_check *check)
{
    mcpc_client *client = check->osv->client;
    char type[] = "Content-Type: application/json", *headers[] = {type, NULL};
    mcpc__fetch_options options = {
        .method = "POST",
        .url = endpoint_of(client),
        .body = mcpc__str(&check->query),
        .headers = &(mcpc__strings){.items = headers, .count = 1},
        .follows_redirects = true,
        .connect_timeout = CONNECT_LIMIT,
        .max_body = MAX_REPLY,
        .on_end = on_reply,
        .user = check,
    };
    mcpc__failure failure;

    if (check->query.failed)
        mcpc__fail_nomem(&failure);
    else
        check->fetch = mcpc__fetch_start(mcpc__http_of(client), &options, &failure);
    if (!check->fetch)
        log_unchecked(check, MCPC_EVENT_WARNING, failure.message);
    return check->fetch != NULL;
}

static void go_on(void *user)
{
    mcpc__osv_check *check = user;

    for (; check->current < check->count && !is_off(check->osv->client); check->current++) {
        write_query(&check->query, &check->packages[check->current]);

        const char *objection = recall(check->osv, mcpc__str(&check->query));
        if (objection && *objection) {
            deny(check, objection);
            return;
        }
        if (!objection && ask(check))
            return;
    }
    finish(check, NULL);
}

static void on_limit(void *user)
{
    log_unchecked(user, MCPC_EVENT_WARNING, "OSV did not answer within 12 s");
    finish(user, NULL);
}

mcpc__osv *mcpc__osv_new(mcpc_client *client)
{
    mcpc__osv *osv = calloc(1, sizeof *osv);

    if (osv)
        osv->client = client;
    return osv;
}

void mcpc__osv_free(mcpc__osv *osv)
{
    if (osv)
        drop_verdicts(osv, MCPC__FOREVER);
    free(osv);
}

mcpc__osv_check *mcpc__osv_start(mcpc__osv *osv, const mcpc__settings *settings,
                                 void (*done)(void *user, const mcpc__failure *verdict), void *user)
{
    mcpc__osv_check draft = {.osv = osv, .settings = settings, .done = done, .user = user};

    if (!is_off(osv->client))
        draft.count = mcpc__launched_packages(draft.packages, settings->command, &settings->args);

    mcpc__osv_check *check = draft.count ? malloc(sizeof *check) : NULL;
    if (!check)
        return NULL;
    *check = draft;
    mcpc__timer_start(mcpc__timers_of(osv->client), &check->start, 0, go_on, check);
    mcpc__timer_start(mcpc__timers_of(osv->client), &check->limit, OVERALL_LIMIT, on_limit, check);
    return check;
}

void mcpc__osv_cancel(mcpc__osv_check *check)
{
    if (!check)
        return;
    mcpc__timer_stop(&check->start);
    mcpc__timer_stop(&check->limit);
    mcpc__fetch_cancel(check->fetch);
    mcpc__buf_dispose(&check->query);
    free(check);
}
