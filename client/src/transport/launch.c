#include "transport/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
#define CAN_CLOSE_FROM
#endif

/* macOS has a flag for the same. */
#ifndef POSIX_SPAWN_CLOEXEC_DEFAULT
#define POSIX_SPAWN_CLOEXEC_DEFAULT 0
#endif

int mcpc__make_pipe(int ends[2])
{
    int error = -uv_pipe(ends, 0, 0);

    if (error) {
        ends[0] = ends[1] = -1;
        return error;
    }
    /* A host may have closed its standard streams, and a child's must not be overwritten. */
    for (int i = 0; i < 2; i++) {
        int low = ends[i];

        if (low > STDERR_FILENO)
            continue;
        ends[i] = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        error = ends[i] < 0 ? errno : error;
        close(low);
    }
    for (int i = 0; error && i < 2; i++) {
        if (ends[i] >= 0)
            close(ends[i]);
        ends[i] = -1;
    }
    return error;
}

static int plan_descriptors(posix_spawn_file_actions_t *actions, const char *cwd,
                            const int streams[3])
{
    int error = cwd ? posix_spawn_file_actions_addchdir_np(actions, cwd) : 0;

    for (int i = 0; !error && i < 3; i++)
        error = streams[i] < 0
                    ? posix_spawn_file_actions_addopen(actions, i, "/dev/null", O_RDWR, 0)
                    : posix_spawn_file_actions_adddup2(actions, streams[i], i);
#ifdef CAN_CLOSE_FROM
    /* Ours close on exec anyway, but the host's may not. */
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#endif
    return error;
}

/* With a new working directory and a relative path, macOS starts the program and yet gives ENOENT.
 * So there this is the program's absolute path, to be freed; otherwise NULL. */
static char *path_for_spawn(const char *program, const char *cwd)
{
#ifdef __APPLE__
    char *folder = cwd && *program != '/' ? realpath(cwd, NULL) : NULL;
    char *path = folder ? mcpc__format("%s/%s", folder, program) : NULL;

    free(folder);
    return path;
#else
    (void)program, (void)cwd;
    return NULL;
#endif
}

int mcpc__launch(pid_t *pid, char *const *argv, char *const *env, const char *cwd,
                 const int streams[3])
{
    char *const no_variables[] = {NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;
    int error = posix_spawnattr_init(&attributes);

    if (error)
        return error;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_CLOEXEC_DEFAULT);
    error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        char *path = path_for_spawn(argv[0], cwd);

        error = plan_descriptors(&actions, cwd, streams);
        if (!error)
            error = posix_spawn(pid, path ? path : argv[0], &actions, &attributes, argv,
                                env ? env : no_variables);
        free(path);
        posix_spawn_file_actions_destroy(&actions);
    }
    posix_spawnattr_destroy(&attributes);
    return error;
}

char *mcpc__find_program(mcps_str directories, const char *name)
{
    while (directories.size) {
        mcps_str directory = mcpu_before(directories, ':');
        char *path = directory.size ? mcpc__format("%.*s/%s", MCPU_SHOW(directory), name) : NULL;
        struct stat info;

        if (path && stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0)
            return path;
        free(path);
        directories = mcpu_from(directories, directory.size + 1);
    }
    return NULL;
}
