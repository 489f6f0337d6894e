/* A stateless server sends no requests: it answers `input_required`, and is asked again. */
#include "supervisor/call.h"

enum { MAX_ROUNDS = 32 };

void mcpc__drop_round(mcpc__round *round)
{
    mcpc__service_cancel(round->service);
    mcps_doc_release(round->doc);
    mcpc__buf_dispose(&round->members);
    *round = (mcpc__round){.number = round->number};
}

static const mcps_value *inputs_of(const mcpc__round *round)
{
    const mcps_value *inputs = mcps_get(round->result, "inputRequests");

    return mcpc__is_object(inputs) ? inputs : NULL;
}

static void send_again(mcpc__call *call)
{
    mcpc__round *round = &call->round;
    const mcps_value *state = mcps_get(round->result, "requestState");
    const mcpc__server *server = call->server;

    if (round->answered)
        mcpc__putc(&round->members, '}');
    mcpc__put_member(&round->members, "requestState", mcpc__is_given(state) ? state : NULL);
    if (round->members.failed)
        mcpc__end_nomem(call->request);
    else if (server->state == MCPC__CONNECTED && server->connection->session.is_stateless)
        mcpc__send_call(call);
    else
        mcpc__end(call->request, MCPC_ERR_UNAVAILABLE,
                  "server `%s` went away while the input that it asked for was gathered",
                  server->settings->name);
}

static void go_on(mcpc__call *call);

static void on_served(void *user, int64_t code, mcps_str text)
{
    mcpc__call *call = user;
    mcpc__round *round = &call->round;

    round->service = NULL;
    if (code) {
        mcpc__end(call->request, MCPC_ERR_DENIED,
                  "server `%s` asked for input that it cannot have: %.*s",
                  call->server->settings->name, MCPC__SHOW(text));
        return;
    }
    if (round->answered == 0)
        mcpc__putj(&round->members, "'inputResponses':{");
    mcpc__putj(&round->members, "%,%v:%r", mcps_key_at(inputs_of(round), round->answered++), text);
    go_on(call);
}

static void go_on(mcpc__call *call)
{
    mcpc__round *round = &call->round;
    const mcps_value *input = mcps_at(inputs_of(round), round->answered);

    if (!input)
        send_again(call);
    else if (!(round->service = mcpc__serve(&call->server->peer, round->doc, input, call->request,
                                            on_served, call)))
        mcpc__end_nomem(call->request);
}

void mcpc__begin_round(mcpc__call *call, const mcpc__reply *reply)
{
    const char *server = call->server->settings->name;
    mcps_str type = mcpc__string_at(reply->result, "resultType");
    mcpc__round *round = &call->round;

    mcpc__drop_round(round);
    round->doc = mcps_doc_retain(reply->doc);
    round->result = reply->result;
    if (!mcpc__is(type, "input_required"))
        mcpc__end(call->request, MCPC_ERR_PROTOCOL,
                  "server `%s` gave the unknown resultType `%.*s`", server, MCPC__SHOW(type));
    else if (!mcps_count(inputs_of(round)) &&
             !mcpc__is_given(mcps_get(reply->result, "requestState")))
        mcpc__end(call->request, MCPC_ERR_PROTOCOL, "server `%s` requires input, but names none",
                  server);
    else if (++round->number > MAX_ROUNDS)
        mcpc__end(call->request, MCPC_ERR_LIMIT, "server `%s` still asks for input after %d rounds",
                  server, MAX_ROUNDS);
    else
        go_on(call);
}
