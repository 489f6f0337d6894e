#include "transport/watchdog.h"

#include "base/files.h"
#include "transport/launch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char program_name[] = "mcp-watchdog";

static void put_places_beside(mcpc__buf *places, const char *file)
{
    char *path = file ? realpath(file, NULL) : NULL;
    char *slash = path ? strrchr(path, '/') : NULL;

    if (slash) {
        *slash = '\0';
        /* The last is for a library in lib/ARCHITECTURE. */
        mcpc__putf(places, "%s:%s/../bin:%s/../../bin:", path, path, path);
    }
    free(path);
}

static char *find_watchdog(const mcpc_client *client)
{
    char executable[PATH_MAX];
    size_t size = sizeof executable;
    mcpc__buf places = {0};
    Dl_info library;

    if (client->host.watchdog)
        return strdup(client->host.watchdog);
    if (dladdr(program_name, &library) && library.dli_fname && strchr(library.dli_fname, '/'))
        put_places_beside(&places, library.dli_fname);
    if (uv_exepath(executable, &size) == 0)
        put_places_beside(&places, executable);
    mcpc__puts(&places, mcpc__variable_in(&client->environment, mcps_cstr("PATH")));

    char *path = mcpc__find_program(mcpc__str(&places), program_name);
    mcpc__buf_dispose(&places);
    return path;
}

static void forget_watchdog(mcpc_client *client)
{
    close(client->watchdog_pipe);
    client->watchdog_pipe = -1;
    client->watchdog_pid = 0;
}

bool mcpc__start_watchdog(mcpc_client *client)
{
    int ends[2];

    if (client->watchdog_pid && waitpid(client->watchdog_pid, NULL, WNOHANG) == 0)
        return false;
    if (client->watchdog_pid)
        forget_watchdog(client);

    char *argv[] = {find_watchdog(client), NULL};
    int error = argv[0] ? mcpc__make_pipe(ends) : ENOENT;
    if (!error) {
        pid_t pid = 0;

        error = mcpc__launch(&pid, argv, NULL, NULL, (int[]){ends[0], -1, -1});
        close(ends[0]);
        /* A watchdog that has been stopped must not stop the loop. */
        fcntl(ends[1], F_SETFL, O_NONBLOCK);
        client->watchdog_pipe = ends[1];
        client->watchdog_pid = pid;
        if (error)
            forget_watchdog(client);
    }
    if (error)
        mcpc__warn_once(client, NULL,
                        "cannot start %s (%s): if this process is killed, its servers "
                        "may be left running",
                        argv[0] ? argv[0] : program_name, uv_strerror(-error));
    free(argv[0]);
    return !error;
}

void mcpc__tell_watchdog(mcpc_client *client, char sign, pid_t group)
{
    char line[32];

    snprintf(line, sizeof line, "%c%ld\n", sign, (long)group);
    if (client->watchdog_pid)
        mcpc__write_all(client->watchdog_pipe, mcps_cstr(line));
}

void mcpc__stop_watchdog(mcpc_client *client)
{
    pid_t pid = client->watchdog_pid;

    if (!pid)
        return;
    /* Closing the pipe is not enough: a fork of the host may hold it open. */
    if (waitpid(pid, NULL, WNOHANG) == 0 && kill(pid, SIGKILL) == 0)
        waitpid(pid, NULL, 0);
    forget_watchdog(client);
}
