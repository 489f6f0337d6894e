/* The header's promises about threads, callbacks and signals. The program is its own server. */
#include <mcpclient.h>

#include <jansson.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { THREADS = 4, ROUNDS = 200, PATIENCE = 120 };

static mcpc_client *client;
static char *entry;
static atomic_int faults, started, ended;

/* Every tool gives its arguments back, but for `exit`. */
static int serve(void)
{
    for (json_t *message; (message = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL));) {
        json_t *id = json_object_get(message, "id"), *params = json_object_get(message, "params");
        const char *tool = json_string_value(json_object_get(params, "name"));
        json_t *reply = json_pack(
            "{ss sO s{ss s{s{}} s[{ss}{ss}] s[] sO?}}", "jsonrpc", "2.0", "id", id, "result",
            "protocolVersion", "2025-11-25", "capabilities", "tools", "tools", "name", "echo",
            "name", "exit", "content", "structuredContent", json_object_get(params, "arguments"));

        if (tool && strcmp(tool, "exit") == 0)
            _exit(0);
        if (reply && json_dumpf(reply, stdout, 0) == 0)
            puts("");
        fflush(stdout);
        json_decref(reply);
        json_decref(message);
    }
    _exit(0);
}

static int open_client(void **state)
{
    (void)state;
    faults = started = ended = 0;
    alarm(PATIENCE);
    return mcpc_new(&client) || mcpc_add_server(client, "s", entry);
}

static void expect(bool holds)
{
    faults += !holds;
}

static mcpc_status call(const char *server, const char *tool)
{
    mcpc_request *request = mcpc_call(client, server, tool, NULL);
    mcpc_status status = mcpc_wait(request);

    mcpc_request_free(request);
    return status;
}

static void start_counted(mcpc_request *request, mcpc_done_fn done)
{
    started += mcpc_start(request, done, NULL) == MCPC_OK;
}

static void count_end(void *user, mcpc_request *request)
{
    (void)user;
    (void)request;
    ended++;
}

static void close_client(void)
{
    mcpc_free(client);
    assert_int_equal(faults, 0);
    assert_int_equal(ended, started);
}

static void *work(void *name)
{
    for (int round = 0; round < ROUNDS; round++) {
        char arguments[64];
        mcps_doc *tools = NULL;

        snprintf(arguments, sizeof arguments, "{\"%s\":%d}", (char *)name, round);

        mcpc_request *awaited = mcpc_call(client, "s", "echo", arguments);
        expect(mcpc_wait(awaited) == MCPC_OK);
        expect(mcpc_result_text(awaited).size == strlen(arguments) &&
               memcmp(mcpc_result_text(awaited).data, arguments, strlen(arguments)) == 0);
        mcpc_request_free(awaited);

        mcpc_request *abandoned = mcpc_call(client, "s", "echo", NULL);
        start_counted(abandoned, count_end);
        if (round % 2)
            mcpc_cancel(abandoned);
        mcpc_request_free(abandoned);

        expect(mcpc_add_server(client, name, entry) == MCPC_OK);
        expect(mcpc_get_tools(&tools, client, "openai") == MCPC_OK);
        expect(mcpc_remove_server(client, name) == MCPC_OK);
        expect(mcpc_reconnect(client, name) == MCPC_ERR_NOT_FOUND);
        expect(strstr(mcpc_last_error(), name) != NULL);
        mcps_doc_release(tools);
    }
    return NULL;
}

static void threads_share_a_client_and_each_gets_its_own_answers_and_errors(void **state)
{
    static char names[THREADS][8] = {"north", "south", "east", "west"};
    pthread_t threads[THREADS];

    (void)state;
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, names[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    close_client();
}

static void replace_server(void *user, mcpc_request *request)
{
    mcpc_request *other = mcpc_call(client, "s", "echo", NULL);
    int ended_before = ended;

    expect(mcpc_wait(other) == MCPC_ERR_ARGUMENT);
    start_counted(other, count_end);
    mcpc_request_free(other);
    expect(mcpc_remove_server(client, "s") == MCPC_OK);
    expect(mcpc_add_server(client, "s", entry) == MCPC_OK);
    expect(ended == ended_before);
    count_end(user, request);
}

static void a_callback_may_replace_its_own_server_and_cannot_wait(void **state)
{
    mcpc_request *request = mcpc_call(client, "s", "echo", NULL);

    (void)state;
    start_counted(request, replace_server);
    assert_int_equal(mcpc_wait(request), MCPC_OK);
    mcpc_request_free(request);
    assert_int_equal(call("s", "echo"), MCPC_OK);
    close_client();
}

static void remove_on_connection(void *user, mcpc_event event, const char *server, const char *text,
                                 const mcps_value *data)
{
    (void)user;
    (void)data;
    if (event == MCPC_EVENT_STATE && strcmp(text, "connected") == 0)
        expect(mcpc_remove_server(client, server) == MCPC_OK);
}

static void an_event_may_remove_the_server_that_it_tells_of(void **state)
{
    (void)state;
    mcpc_on_event(client, remove_on_connection, NULL);
    assert_int_equal(call("s", "echo"), MCPC_ERR_CANCELLED);
    assert_int_equal(call("s", "echo"), MCPC_ERR_NOT_FOUND);
    close_client();
}

static void never_give_up(void *user, mcpc_request *request)
{
    mcpc_request *next = mcpc_call(client, "s", "echo", NULL);

    if (mcpc_result_status(request) != MCPC_OK) {
        mcpc_add_server(client, "s", entry);
        mcpc_reconnect(client, "s");
    }
    start_counted(next, never_give_up);
    mcpc_request_free(next);
    count_end(user, request);
}

static void a_callback_that_always_tries_again_does_not_hold_up_the_end(void **state)
{
    mcpc_request *first = mcpc_call(client, "s", "echo", NULL);

    (void)state;
    start_counted(first, never_give_up);
    assert_int_equal(mcpc_wait(first), MCPC_OK);
    mcpc_request_free(first);
    close_client();
}

static void a_request_that_outlives_its_client_is_cancelled(void **state)
{
    mcpc_request *late = mcpc_call(client, "s", "echo", NULL);

    (void)state;
    close_client();
    assert_int_equal(mcpc_wait(late), MCPC_ERR_CANCELLED);
    mcpc_cancel(late);
    mcpc_request_free(late);
}

static void a_host_may_have_its_children_reaped_for_it(void **state)
{
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(call("s", "echo"), MCPC_OK);
        assert_int_equal(call("s", "exit"), MCPC_ERR_OUTCOME_UNKNOWN);
    }
    close_client();
    signal(SIGCHLD, SIG_DFL);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(threads_share_a_client_and_each_gets_its_own_answers_and_errors,
                               open_client),
        cmocka_unit_test_setup(a_callback_may_replace_its_own_server_and_cannot_wait, open_client),
        cmocka_unit_test_setup(an_event_may_remove_the_server_that_it_tells_of, open_client),
        cmocka_unit_test_setup(a_request_that_outlives_its_client_is_cancelled, open_client),
        cmocka_unit_test_setup(a_host_may_have_its_children_reaped_for_it, open_client),
        cmocka_unit_test_setup(a_callback_that_always_tries_again_does_not_hold_up_the_end,
                               open_client),
    };

    if (argc > 1)
        return serve();

    json_t *keys =
        json_pack("{ss s[s] ss}", "command", argv[0], "args", "serve", "protocol", "legacy");
    entry = json_dumps(keys, 0);
    json_decref(keys);

    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(entry);
    return failures;
}
