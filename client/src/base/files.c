#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, MAX_NAME = 64 };

int mcpc__read_file(mcpc__buf *buf, const char *path, size_t limit)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC), error = 0;

    if (fd < 0)
        return errno;
    for (size_t start = buf->size; !error;) {
        size_t size = buf->size;
        char *room = mcpc__grow(buf, CHUNK);
        ssize_t count = room ? read(fd, room, CHUNK) : -1;

        if (count < 0 && (!room || errno != EINTR))
            error = room ? errno : ENOMEM;
        mcpc__truncate(buf, size + (count > 0 ? (size_t)count : 0));
        if (count == 0)
            break;
        if (buf->size - start > limit)
            error = EFBIG;
    }
    close(fd);
    return error;
}

int mcpc__make_parents(const char *path)
{
    char *parent = strdup(path);
    int error = parent ? 0 : ENOMEM;

    for (char *slash = parent; !error && *slash && (slash = strchr(slash + 1, '/'));) {
        struct stat info;

        *slash = '\0';
        if (stat(parent, &info) != 0 && mkdir(parent, 0700) != 0 && errno != EEXIST)
            error = errno;
        *slash = '/';
    }
    free(parent);
    return error;
}

int mcpc__write_all(int fd, mcps_str bytes)
{
    while (bytes.size) {
        ssize_t count = write(fd, bytes.data, bytes.size);

        if (count < 0 && errno != EINTR)
            return errno;
        bytes = mcpc__from(bytes, count < 0 ? 0 : (size_t)count);
    }
    return 0;
}

static int write_and_rename(char *temporary, const char *path, mcps_str bytes)
{
    int fd = mkostemp(temporary, O_CLOEXEC);

    if (fd < 0)
        return errno;

    int error = mcpc__write_all(fd, bytes);
    if (!error && fsync(fd) != 0)
        error = errno;
    if (close(fd) != 0 && !error)
        error = errno;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

int mcpc__replace_file(const char *path, mcps_str bytes)
{
    char *target = realpath(path, NULL);
    char *temporary = mcpc__format("%s.XXXXXX", target ? target : path);
    int error = temporary ? mcpc__make_parents(temporary) : ENOMEM;

    if (!error)
        error = write_and_rename(temporary, target ? target : path, bytes);
    free(temporary);
    free(target);
    return error;
}

int mcpc__open_private(int *fd, const char *path, int flags)
{
    int error = mcpc__make_parents(path);

    *fd = error ? -1 : open(path, flags | O_CREAT | O_CLOEXEC, 0600);
    return error || *fd >= 0 ? error : errno;
}

void mcpc__put_file_name(mcpc__buf *buf, const char *name)
{
    for (size_t i = 0; name[i] && i < MAX_NAME; i++) {
        char c = name[i];
        bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                        (c >= '0' && c <= '9') || (c == '-' && i > 0);

        mcpc__putc(buf, (char)(is_plain ? c : '_'));
    }
    if (!name[0])
        mcpc__putc(buf, '_');
}
