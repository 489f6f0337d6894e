/* What Linux and macOS spell differently. */
#ifndef MCPC_BASE_SYSTEM_H
#define MCPC_BASE_SYSTEM_H

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#endif

static inline char **mcpc__environ(void)
{
#ifdef __APPLE__
    /* A shared library cannot name the variable there. */
    return *_NSGetEnviron();
#else
    return environ;
#endif
}

static inline struct timespec mcpc__changed_at(const struct stat *info)
{
#ifdef __APPLE__
    return info->st_ctimespec;
#else
    return info->st_ctim;
#endif
}

/* As socket(), for one that no child inherits. */
static inline int mcpc__socket(int family, int type, int protocol)
{
#ifdef SOCK_CLOEXEC
    return socket(family, type | SOCK_CLOEXEC, protocol);
#else
    int made = socket(family, type, protocol);

    if (made >= 0)
        fcntl(made, F_SETFD, FD_CLOEXEC);
    return made;
#endif
}

#endif
