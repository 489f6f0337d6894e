#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#define _DEFAULT_SOURCE   // NOLINT(bugprone-reserved-identifier)

#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 64 * 1024 };

/* Faulting in a large file's room page by page takes longer than copying the file into it. */
static void ask_for_huge_pages(const mcps__buf *room)
{
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 * 1024 * 1024 };
    size_t lead = (HUGE_PAGE - (uintptr_t)room->data % HUGE_PAGE) % HUGE_PAGE;

    if (room->capacity >= lead + HUGE_PAGE)
        (void)madvise(room->data + lead, (room->capacity - lead) / HUGE_PAGE * HUGE_PAGE,
                      MADV_HUGEPAGE);
#else
    (void)room;
#endif
}

static int read_all(mcps__buf *out, int file, size_t limit)
{
    struct stat info;

    if (fstat(file, &info) == 0 && S_ISREG(info.st_mode))
        mcps__buf_reserve(out,
                          ((uintmax_t)info.st_size < limit ? (size_t)info.st_size : limit) + 1);
    ask_for_huge_pages(out);
    while (out->size <= limit) {
        if (out->capacity - out->size < 2 && !mcps__buf_reserve(out, READ_SIZE))
            return ENOMEM;

        size_t room = out->capacity - out->size - 1;
        size_t wanted = limit + 1 - out->size;
        ssize_t got = read(file, out->data + out->size, room < wanted ? room : wanted);
        if (got == 0)
            break;
        if (got > 0)
            out->size += (size_t)got;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int mcpl_read_file(mcps__buf *out, const char *path, size_t limit)
{
    if (strcmp(path, "-") == 0)
        return read_all(out, STDIN_FILENO, limit);

    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int error = read_all(out, file, limit);
    close(file);
    return error;
}

static int write_all(int file, mcps_str bytes)
{
    while (bytes.size) {
        ssize_t written = write(file, bytes.data, bytes.size);

        if (written >= 0)
            bytes = mcps__from(bytes, (size_t)written);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static int close_after(int file, int error)
{
    return close(file) != 0 && !error ? errno : error;
}

static int copy_permissions(int file, const struct stat *old)
{
    if (!old) {
        mode_t mask = umask(0);

        umask(mask);
        return fchmod(file, 0666 & ~mask) == 0 ? 0 : errno;
    }
    /* Only root may give a file away; for anyone else it becomes their own, as with any editor. */
    if (fchown(file, old->st_uid, old->st_gid) != 0 && errno != EPERM && errno != EINVAL)
        return errno;
    return fchmod(file, old->st_mode & 07777) == 0 ? 0 : errno;
}

static int replace_regular(const char *path, const struct stat *old, mcps_str bytes)
{
    mcps__buf temporary = mcps__buf_make(NULL);
    int error = ENOMEM;

    mcps__put(&temporary,
              mcps__slice(mcps_cstr(path), 0, mcps__find_last(mcps_cstr(path), "/") + 1));
    mcps__puts(&temporary, ".mcp-lint-XXXXXX");
    if (*mcps__buf_cstr(&temporary)) {
        int file = mkstemp(temporary.data);

        error = file < 0 ? errno : write_all(file, bytes);
        if (!error)
            error = copy_permissions(file, old);
        if (!error && fsync(file) != 0)
            error = errno;
        if (file >= 0)
            error = close_after(file, error);
        if (!error && rename(temporary.data, path) != 0)
            error = errno;
        if (error && file >= 0)
            unlink(temporary.data);
    }
    mcps__buf_dispose(&temporary);
    return error;
}

int mcpl_replace_file(const char *path, mcps_str bytes)
{
    struct stat old;

    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace_regular(path, NULL, bytes) : errno;
    /* Renaming over /dev/null or a pipe would destroy it. */
    if (!S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY | O_CLOEXEC);
        return file < 0 ? errno : close_after(file, write_all(file, bytes));
    }
    char *target = realpath(path, NULL);
    int error = target ? replace_regular(target, &old, bytes) : errno;
    free(target);
    return error;
}

int mcpl_list_directory(mcps__buf *out, const char *path)
{
    DIR *directory = opendir(path);

    if (!directory)
        return errno;
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(directory)) != NULL; errno = 0)
        if (!mcps__in(mcps_cstr(entry->d_name), ". .."))
            mcps__putf(out, "%s/", entry->d_name);

    int error = out->status == MCPS_OK ? errno : ENOMEM;
    closedir(directory);
    return error;
}

int mcpl_probe_directory(const char *path, bool *is_directory)
{
    struct stat info;

    *is_directory = false;
    /* Other programs may be removing their temporary files during a walk. */
    if (lstat(path, &info) != 0)
        return errno == ENOENT ? 0 : errno;
    *is_directory = S_ISDIR(info.st_mode);
    return 0;
}

void mcpl_put_real_directory(mcps__buf *out, const char *path)
{
    char *real = realpath(path, NULL);

    if (real)
        mcps__putf(out, "%s%s", real, strcmp(real, "/") == 0 ? "" : "/");
    else if (errno == ENOMEM)
        mcps__buf_fail(out, MCPS_ERR_NOMEM);
    free(real);
}

bool mcpl_is_regular_file(const char *path)
{
    struct stat info;

    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

mcpl_file_kind mcpl_file_kind_of(const char *path)
{
    struct stat info;

    if (stat(path, &info) != 0)
        return MCPL_MISSING;
    if (S_ISREG(info.st_mode))
        return access(path, X_OK) == 0 ? MCPL_PROGRAM : MCPL_FILE;
    return S_ISDIR(info.st_mode) ? MCPL_DIRECTORY : MCPL_SPECIAL;
}

bool mcpl_is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;

    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *mcpl_getenv(const char *name)
{
    return getenv(name);
}

bool mcpl_wants_colour(FILE *stream)
{
    return isatty(fileno(stream)) && mcps_cstr(getenv("NO_COLOR")).size == 0 &&
           !mcps__is(mcps_cstr(getenv("TERM")), "dumb");
}

static bool write_stream(void *user, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, user) == size;
}

mcps_sink mcpl_stream_sink(FILE *stream)
{
    return (mcps_sink){write_stream, stream};
}
