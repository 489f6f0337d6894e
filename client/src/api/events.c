/* Events and log lines. They are queued, so that the host never runs inside a change of state. */
#include "client.h"
#include "oauth/secret.h"

#include "base/encoding.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REMEMBERED_WARNINGS = 10000 };

typedef struct queued_event {
    mcpc__task task;
    mcpc_client *client;
    mcpc_event event;
    mcps_doc *doc;
    const mcps_value *data;
    const char *server;
    char text[];
} queued_event;

static void deliver(void *user)
{
    queued_event *queued = user;
    mcpc_client *client = queued->client;

    if (client->on_event)
        client->on_event(client->event_user, queued->event, queued->server, queued->text,
                         queued->data);
    mcps_doc_release(queued->doc);
    free(queued);
}

void mcpc__emit(mcpc_client *client, mcpc_event event, const char *server, mcps_str text,
                mcps_doc *doc, const mcps_value *data)
{
    size_t name_size = server ? strlen(server) + 1 : 0;
    queued_event *queued =
        client->on_event ? calloc(1, sizeof *queued + text.size + 1 + name_size) : NULL;

    if (!queued)
        return;
    queued->client = client;
    queued->event = event;
    queued->doc = doc ? mcps_doc_retain(doc) : NULL;
    queued->data = data;
    if (text.size)
        memcpy(queued->text, text.data, text.size);
    if (server)
        queued->server = memcpy(queued->text + text.size + 1, server, name_size);
    mcpc__defer(client, &queued->task, deliver, queued);
}

void mcpc__put_redacted(mcpc__buf *buf, mcpc_client *client, const mcpc__settings *settings,
                        mcps_str text)
{
    mcpc__buf without_tokens = {0}, first_pass = {0};

    if (settings && settings->tokens.count && text.size) {
        mcpc__put_without_tokens(&without_tokens, &settings->tokens, text);
        buf->failed |= without_tokens.failed;
        text = mcpc__str(&without_tokens);
    }
    if (settings && settings->redactor) {
        buf->failed |= mcps_redact(settings->redactor, text, mcpc__sink(&first_pass)) != MCPS_OK;
        text = mcpc__str(&first_pass);
    }
    if (!settings || !settings->redactor || client->host.secrets.count)
        buf->failed |= mcps_redact(client->redactor, text, mcpc__sink(buf)) != MCPS_OK;
    else
        mcpc__put(buf, text);
    mcpc__buf_dispose(&without_tokens);
    mcpc__buf_dispose(&first_pass);
}

char *mcpc__redacted(mcpc_client *client, const mcpc__settings *settings, mcps_str text)
{
    mcpc__buf redacted = {0}, valid = {0};

    mcpc__put_redacted(&redacted, client, settings, text);
    mcpc__put_utf8(&valid, mcpc__str(&redacted));
    valid.failed |= redacted.failed;
    mcpc__buf_dispose(&redacted);
    return mcpc__take(&valid);
}

static void log_text(mcpc_client *client, mcpc_event level, const mcpc__settings *settings,
                     const mcpc__buf *text)
{
    mcpc__buf redacted = {0}, line = {0};

    mcpc__put_redacted(&redacted, client, settings, mcpc__str(text));
    mcpc__put_printable(&line, mcpc__str(&redacted), false);
    if (!text->failed && !redacted.failed && !line.failed)
        mcpc__emit(client, level, settings ? settings->name : NULL, mcpc__str(&line), NULL, NULL);
    mcpc__buf_dispose(&redacted);
    mcpc__buf_dispose(&line);
}

void mcpc__log(mcpc_client *client, mcpc_event level, const mcpc__settings *settings,
               const char *format, ...)
{
    mcpc__buf text = {0};
    va_list args;

    if (!client->on_event)
        return;
    va_start(args, format);
    mcpc__vputf(&text, format, args);
    va_end(args);
    log_text(client, level, settings, &text);
    mcpc__buf_dispose(&text);
}

void mcpc__warn_once(mcpc_client *client, const mcpc__settings *settings, const char *format, ...)
{
    mcpc__buf text = {0};
    va_list args;

    if (!client->on_event)
        return;
    va_start(args, format);
    mcpc__vputf(&text, format, args);
    va_end(args);

    char *key = mcpc__format("%s\n%s", settings ? settings->name : "", mcpc__str(&text).data);
    if (key && !json_object_get(client->warned, key)) {
        if (json_object_size(client->warned) == MAX_REMEMBERED_WARNINGS)
            json_object_clear(client->warned);
        json_object_set_new_nocheck(client->warned, key, json_true());
        log_text(client, MCPC_EVENT_WARNING, settings, &text);
    }
    free(key);
    mcpc__buf_dispose(&text);
}
