#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)

#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { STREAMS = 3, READ_SIZE = 64 * 1024, LONGEST_TICK_MS = 32 };

/* The command has a process group of its own, so a terminal's signals do not reach it. */
static const int ending_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static volatile sig_atomic_t received_signal;

static void note_signal(int number)
{
    received_signal = number;
}

static int64_t now_ms(void)
{
    struct timespec now = {0};

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Leaves our end of each of the command's streams in `ours`, whether or not it fails. */
static int spawn(pid_t *child, struct pollfd ours[STREAMS], const char *const *argv)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t defaults;
    int theirs[STREAMS] = {-1, -1, -1};
    int error = posix_spawnattr_init(&attributes);

    if (error || (error = posix_spawn_file_actions_init(&actions)) != 0)
        return error;
    for (int i = 0, ends[2]; i < STREAMS && !error; i++) {
        if (pipe(ends) != 0) {
            error = errno;
            break;
        }
        ours[i] = (struct pollfd){ends[i == STDIN_FILENO], i == STDIN_FILENO ? POLLOUT : POLLIN};
        theirs[i] = ends[i != STDIN_FILENO];
        fcntl(ours[i].fd, F_SETFL, O_NONBLOCK);
        fcntl(ours[i].fd, F_SETFD, FD_CLOEXEC);
        fcntl(theirs[i], F_SETFD, FD_CLOEXEC);
        error = posix_spawn_file_actions_adddup2(&actions, theirs[i], i);
    }
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    /* POSIX leaves the `const` out, but changes nothing. */
    union {
        const char *const *given;
        char *const *plain;
    } words = {argv};
    if (!error)
        error = posix_spawnp(child, argv[0], &actions, &attributes, words.plain, environ);
    for (int i = 0; i < STREAMS && theirs[i] >= 0; i++)
        close(theirs[i]);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static void close_stream(struct pollfd *stream)
{
    if (stream->fd >= 0)
        close(stream->fd);
    stream->fd = -1;
}

static void feed(struct pollfd *stream, mcps_str *input)
{
    ssize_t written = write(stream->fd, input->data, input->size);

    if (written > 0)
        *input = mcpu_from(*input, (size_t)written);
    if (input->size == 0 || (written < 0 && errno != EAGAIN && errno != EINTR))
        close_stream(stream);
}

static void collect(struct pollfd *stream, mcpu_buf *out)
{
    char bytes[READ_SIZE];
    ssize_t got = read(stream->fd, bytes, sizeof bytes);

    if (got > 0)
        mcpu_put_bytes(out, bytes, (size_t)got);
    else if (got == 0 || (errno != EAGAIN && errno != EINTR))
        close_stream(stream);
}

/* False if no stream was ready in time. */
static bool exchange(mcpl_process *process, struct pollfd streams[STREAMS], mcps_str *input,
                     int milliseconds)
{
    if (poll(streams, STREAMS, milliseconds) <= 0)
        return false;
    if (streams[STDIN_FILENO].revents)
        feed(&streams[STDIN_FILENO], input);
    if (streams[STDOUT_FILENO].revents)
        collect(&streams[STDOUT_FILENO], &process->output);
    if (streams[STDERR_FILENO].revents)
        collect(&streams[STDERR_FILENO], &process->errors);
    mcpl_drop_early_errors(process);
    return true;
}

/* The child is not reaped, so that its group's number cannot yet pass to another process. */
static bool has_ended(pid_t child)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
}

static void attend(mcpl_process *process, pid_t child, struct pollfd streams[STREAMS],
                   mcps_str input, int64_t most_milliseconds)
{
    int64_t start = now_ms();
    int status = 0;

    for (int tick = 1; process->ending == MCPL_EXITED && !received_signal;) {
        bool ended = has_ended(child);
        bool moved = exchange(process, streams, &input, ended ? 0 : tick);

        process->milliseconds = now_ms() - start;
        tick = moved ? 1 : tick < LONGEST_TICK_MS ? 2 * tick : tick;
        if (process->output.size > MCPS_MAX_DUMP_BYTES)
            process->ending = MCPL_FLOODED;
        else if (ended && !moved)
            break;
        else if (process->milliseconds > most_milliseconds)
            process->ending = MCPL_TIMED_OUT;
    }
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    process->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (process->ending == MCPL_EXITED && WIFSIGNALED(status))
        process->ending = MCPL_SIGNALLED;
}

int mcpl_run_process(mcpl_process *out, const char *const *argv, mcps_str input,
                     int64_t most_milliseconds)
{
    struct pollfd streams[STREAMS] = {{-1}, {-1}, {-1}};
    void (*on_ending[MCPU_COUNT(ending_signals)])(int);
    void (*on_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t child = 0;

    *out = (mcpl_process){.output = mcpu_buf_make(NULL), .errors = mcpu_buf_make(NULL)};
    for (size_t i = 0; i < MCPU_COUNT(ending_signals); i++)
        if ((on_ending[i] = signal(ending_signals[i], note_signal)) == SIG_IGN)
            (void)signal(ending_signals[i], SIG_IGN);

    int error = spawn(&child, streams, argv);
    if (!error)
        attend(out, child, streams, input, most_milliseconds);
    for (int i = 0; i < STREAMS; i++)
        close_stream(&streams[i]);
    for (size_t i = 0; i < MCPU_COUNT(ending_signals); i++)
        (void)signal(ending_signals[i], on_ending[i]);
    (void)signal(SIGCHLD, on_child);
    (void)signal(SIGPIPE, on_pipe);
    if (received_signal)
        (void)raise(received_signal);
    return error || out->output.status == MCPS_OK ? error : ENOMEM;
}
