/* call_loop blocking|callback SERVER COUNT: prints the first result, and then the seconds that
 * COUNT more calls took, one after another. tests/bench/call_loop.cjs does the same. */
#include <mcpclient.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static mcpc_client *client;
static long calls_left;
static bool has_finished;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

static void require(bool is_met, const char *message)
{
    if (is_met)
        return;
    (void)fprintf(stderr, "call_loop: %s\n", message);
    _Exit(1);
}

static mcpc_request *new_call(void)
{
    return mcpc_call(client, "minimal", "echo", "{\"text\":\"hello\"}");
}

static void take_result(mcpc_request *request)
{
    mcps_str text =
        mcps_text(mcps_get(mcps_at(mcps_get(mcpc_result_raw(request), "content"), 0), "text"));

    require(text.size == strlen("hello") && memcmp(text.data, "hello", text.size) == 0,
            mcpc_result_error(request));
    mcpc_request_free(request);
}

static void call_and_wait(long count)
{
    for (; count > 0; count--) {
        mcpc_request *request = new_call();

        mcpc_wait(request);
        take_result(request);
    }
}

static void call_again(void *user, mcpc_request *request)
{
    if (request)
        take_result(request);
    if (calls_left-- > 0) {
        require(mcpc_start(new_call(), call_again, user) == MCPC_OK, "a call did not start");
        return;
    }
    pthread_mutex_lock(&lock);
    has_finished = true;
    pthread_cond_signal(&finished);
    pthread_mutex_unlock(&lock);
}

static void call_from_callbacks(long count)
{
    calls_left = count;
    has_finished = false;
    call_again(NULL, NULL);
    pthread_mutex_lock(&lock);
    while (!has_finished)
        pthread_cond_wait(&finished, &lock);
    pthread_mutex_unlock(&lock);
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    char entry[4096];

    require(argc == 4, "expected blocking or callback, a server and a count");
    (void)snprintf(entry, sizeof entry, "{\"command\":\"%s\"}", argv[2]);
    require(mcpc_new(&client) == MCPC_OK && mcpc_add_server(client, "minimal", entry) == MCPC_OK,
            "no client");

    void (*call)(long count) =
        strcmp(argv[1], "blocking") == 0 ? call_and_wait : call_from_callbacks;
    long count = strtol(argv[3], NULL, 10);
    call(1);
    require(puts("hello") >= 0 && fflush(stdout) == 0, "no output");
    call(count / 4);

    double start = now();
    call(count);
    printf("%.6f\n", now() - start);
    mcpc_free(client);
    return 0;
}
