/* The main thread's one way to wait: a pipe that signals and the runtime thread both write to. */
#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static int wake_pipe[2] = {-1, -1};
static atomic_bool is_deferring;
static atomic_int received;
static atomic_long received_at; /* in tenths of a second */

void cli_wake(void)
{
    int saved = errno;

    /* A full pipe will wake the reader as well. */
    while (write(wake_pipe[1], "", 1) < 0 && errno == EINTR)
        continue;
    errno = saved;
}

/* Whoever insists is not kept waiting, and the watchdog stops the servers. A signal that is sent to
 * the process and then to its group, as timeout(1) does, is not insisting. */
void cli_note_signal(int number)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);

    long now = (long)time.tv_sec * 10 + time.tv_nsec / 100000000;
    if (!is_deferring && number != SIGPIPE)
        _exit(128 + number);
    if (!received) {
        received_at = now;
        received = number;
    } else if (number != SIGPIPE && now - received_at >= 5) {
        _exit(128 + received);
    }
    cli_wake();
}

/* Unlike SIG_IGN, this is not inherited. */
static void overlook(int number)
{
    (void)number;
}

/* A descriptor that was closed would be given out again, and then be written to as output. */
static bool fill_standard_descriptors(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
            return false;
    return true;
}

bool cli_catch_signals(void)
{
    struct sigaction action = {.sa_handler = cli_note_signal};
    struct sigaction hangup;

    if (!fill_standard_descriptors() || pipe(wake_pipe) != 0)
        return false;
    for (size_t i = 0; i < MCPC__COUNT(wake_pipe); i++)
        if (fcntl(wake_pipe[i], F_SETFD, FD_CLOEXEC) != 0 ||
            fcntl(wake_pipe[i], F_SETFL, O_NONBLOCK) != 0)
            return false;
    sigfillset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    action.sa_handler = overlook;
    return sigaction(SIGPIPE, &action, NULL) == 0;
}

void cli_defer_signals(bool defers)
{
    is_deferring = defers;
}

int cli_signal(void)
{
    return received;
}

bool cli_sleep(int fd)
{
    struct pollfd waits[] = {{wake_pipe[0], POLLIN, 0}, {fd, POLLIN, 0}};
    char bytes[64];

    if (poll(waits, MCPC__COUNT(waits), -1) < 0)
        return false;
    while (waits[0].revents && read(wake_pipe[0], bytes, sizeof bytes) > 0)
        continue;
    return waits[1].revents != 0;
}
