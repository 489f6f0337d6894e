/* The requests that put the runtime's questions to a host. */
#include "base/encoding.h"
#include "gateway/relay.h"

enum { LONGEST_SHOWN = 8000 };

static void put_as_string(mcpc__buf *json, mcpc__buf *text)
{
    mcpc__putj(json, "%S", mcpc__str(text));
    json->failed |= text->failed;
    mcpc__buf_dispose(text);
}

static void put_arguments(mcpc__buf *text, const mcps_value *arguments)
{
    mcpc__buf json = {0};

    if (!mcps_count(arguments)) {
        mcpc__puts(text, "It has no arguments.");
        return;
    }
    text->failed |=
        mcps_write_json(arguments, MCPS_FORMAT_INDENTED, mcpc__sink(&json), NULL) != MCPS_OK;

    mcps_str shown = mcpc__leading(mcpc__str(&json), LONGEST_SHOWN);
    mcpc__puts(text, "Arguments: ");
    mcpc__put_printable(text, shown, true);
    if (shown.size < json.size)
        mcpc__putf(text, "\n[%zu more bytes are not shown]", json.size - shown.size);
    mcpc__buf_dispose(&json);
}

/* A form without fields: accepting it is the approval. */
static void put_approval(mcpc__buf *json, const mcpg_server *server, const mcps_value *params)
{
    mcpc__buf text = {0};

    mcpc__puts(&text, "Run the tool `");
    mcpc__put_printable(&text, mcpc__string_at(params, "tool"), false);
    mcpc__puts(&text, "` on the untrusted server `");
    mcpc__put_printable(&text, mcps_cstr(server->name), false);
    mcpc__puts(&text, "`?\n\n");
    put_arguments(&text, mcps_get(params, "arguments"));
    mcpc__putj(json, "'message':");
    put_as_string(json, &text);
    mcpc__putj(json, ",'requestedSchema':{'type':'object','properties':{}}");
}

/* The host would name only the gateway as the one who asks. */
static void put_form(mcpc__buf *json, const mcpg_server *server, const mcps_value *params)
{
    mcpc__buf text = {0};

    mcpc__putf(&text, "[%s] ", server->name);
    mcpc__put(&text, mcpc__string_at(params, "message"));
    mcpc__putj(json, "'message':");
    put_as_string(json, &text);
    mcpc__put_members(json, params, (const char *const[]){"message", "_meta", "task", NULL});
}

/* The host chooses the model, so the entry's choice becomes the first hint. */
static void put_sampling(mcpc__buf *json, const mcps_value *params)
{
    const mcps_value *preferences = mcps_get(params, "modelPreferences");
    const mcps_value *hints = mcps_get(preferences, "hints");
    mcps_str model = mcpc__string_at(params, "model");

    mcpc__put_members(json, params,
                      (const char *const[]){"model", "modelPreferences", "_meta", "task", NULL});
    if (!model.size || mcpc__same(model, mcpc__string_at(mcps_at(hints, 0), "name"))) {
        mcpc__put_member(json, "modelPreferences", preferences);
        return;
    }
    mcpc__putj(json, "%,'modelPreferences':{'hints':[{'name':%S}]", model);
    mcpc__put_members(json, preferences, (const char *const[]){"hints", NULL});
    mcpc__putc(json, '}');
}

void mcpg_put_ask(mcpc__buf *json, const mcpg_ask *ask)
{
    const mcps_value *params = mcpc_question_params(ask->question);

    mcpc__putj(json, "%,'method':%s,'params':{",
               ask->kind == MCPC_ASK_ROOTS      ? "roots/list"
               : ask->kind == MCPC_ASK_SAMPLING ? "sampling/createMessage"
                                                : "elicitation/create");
    if (ask->kind == MCPC_ASK_APPROVAL)
        put_approval(json, ask->server, params);
    else if (ask->kind == MCPC_ASK_ELICITATION)
        put_form(json, ask->server, params);
    else if (ask->kind == MCPC_ASK_SAMPLING)
        put_sampling(json, params);
    mcpc__putc(json, '}');
}
