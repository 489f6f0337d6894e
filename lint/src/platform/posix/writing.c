#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "platform/system_write.h"

#include "platform/paths.h"
#include "platform/posix/attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#endif

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { MOST_NAMES_TRIED = 100 };

static int error_of(int result)
{
    return result < 0 ? errno : 0;
}

static int close_after(int file, int error)
{
    return close(file) != 0 && !error ? errno : error;
}

int mcpl_read_link(mcpu_buf *out, const char *path)
{
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);

    if (size <= 0)
        return errno;
    mcpu_put_bytes(out, target, (size_t)size);
    return 0;
}

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

int mcpl_read_file_state(mcpl_file_state *out, const char *path, int descriptor)
{
    struct stat info;

    *out = (mcpl_file_state){MCPL_MISSING};
    if ((descriptor >= 0 ? fstat(descriptor, &info) : stat(path, &info)) != 0)
        return errno == ENOENT ? 0 : errno;
    *out = (mcpl_file_state){
        .kind = S_ISREG(info.st_mode)   ? MCPL_FILE
                : S_ISDIR(info.st_mode) ? MCPL_DIRECTORY
                                        : MCPL_SPECIAL,
        .device = (uint64_t)info.st_dev,
        .inode = (uint64_t)info.st_ino,
        .links = info.st_nlink,
        .owner = info.st_uid,
        .group = info.st_gid,
        .mode = info.st_mode,
        .size = (uint64_t)info.st_size,
        .written_at = nanoseconds(info.st_mtim),
        .changed_at = nanoseconds(info.st_ctim),
    };
    return 0;
}

int mcpl_check_writable(const char *path)
{
    return error_of(access(path, W_OK));
}

static int write_all(int file, mcps_str bytes)
{
    /* A limit on file size then gives an error to report, and does not end the process. */
    void (*on_limit)(int) = signal(SIGXFSZ, SIG_IGN);
    int error = 0;

    while (bytes.size && !error) {
        ssize_t written = write(file, bytes.data, bytes.size);

        if (written >= 0)
            bytes = mcpu_from(bytes, (size_t)written);
        else if (errno != EINTR)
            error = errno;
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* discards one that is being held */
    (void)signal(SIGXFSZ, on_limit);
    return error;
}

int mcpl_overwrite_file(const char *path, mcps_str bytes)
{
    int file = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);

    if (file < 0)
        return errno;

    int error = write_all(file, bytes);
    if (!error)
        error = error_of(ftruncate(file, (off_t)bytes.size));
    return close_after(file, error ? error : error_of(fsync(file)));
}

int mcpl_write_stream(const char *path, int descriptor, mcps_str bytes)
{
    if (descriptor >= 0)
        return write_all(descriptor, bytes);

    int file = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return file < 0 ? errno : close_after(file, write_all(file, bytes));
}

int mcpl_rename_file(const char *from, const char *to)
{
    return error_of(rename(from, to));
}

int mcpl_exchange_files(const char *a, const char *b)
{
#if defined(SYS_renameat2)
    /* musl has neither renameat2() nor its flags. */
    enum { EXCHANGE = 2 };
    int error = error_of((int)syscall(SYS_renameat2, AT_FDCWD, a, AT_FDCWD, b, EXCHANGE));
#elif defined(RENAME_SWAP)
    int error = error_of(renamex_np(a, b, RENAME_SWAP));
#else
    int error = ((void)a, (void)b, ENOTSUP);
#endif

    return error == EINVAL || error == ENOSYS ? ENOTSUP : error;
}

void mcpl_sync_directory_of(const char *path)
{
    mcpu_buf name = mcpu_buf_make(NULL);

    mcpu_putf(&name, "%.*s.", MCPU_SHOW(mcpl_folder_of(mcps_cstr(path))));

    /* Not every directory may be read, nor every file system synchronized. */
    int directory = open(mcpu_buf_cstr(&name), O_RDONLY | O_CLOEXEC);
    if (directory >= 0) {
        (void)fsync(directory);
        close(directory);
    }
    mcpu_buf_dispose(&name);
}

struct mcpl_temporary {
    mcpl_temporary *next;
    mcpl_temporary **link; /* what points to it */
    volatile sig_atomic_t is_kept;
    char path[];
};

static const int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                     SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

/* The list changes only while signals are held, so the handler never sees half a change. */
static mcpl_temporary *temporaries;
static unsigned holds;
static sigset_t mask_before_holding;

void mcpl_hold_signals(void)
{
    sigset_t held;

    sigemptyset(&held);
    for (size_t i = 0; i < MCPU_COUNT(ending_signals); i++)
        sigaddset(&held, ending_signals[i]);
    sigprocmask(SIG_BLOCK, &held, holds++ ? NULL : &mask_before_holding);
}

void mcpl_release_signals(void)
{
    if (--holds == 0)
        sigprocmask(SIG_SETMASK, &mask_before_holding, NULL);
}

static void remove_temporaries_and_end(int number)
{
    for (const mcpl_temporary *t = temporaries; t; t = t->next)
        if (!t->is_kept)
            unlink(t->path);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void change_handlers(void (*from)(int), void (*to)(int))
{
    for (size_t i = 0; i < MCPU_COUNT(ending_signals); i++) {
        struct sigaction action;

        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler == from) {
            action.sa_handler = to;
            sigaction(ending_signals[i], &action, NULL);
        }
    }
}

/* Not mkstemp(), whose fixed mode would keep the umask and a default ACL from a new file. */
static int create_temporary(mcpl_temporary **out, int *file, const char *beside, mode_t mode)
{
    mcps_str directory = mcpl_folder_of(mcps_cstr(beside));
    size_t room = directory.size + sizeof MCPL_TEMPORARY_PREFIX "12345678";
    mcpl_temporary *temporary = calloc(1, sizeof *temporary + room);
    int error = EEXIST;

    if (!temporary)
        return ENOMEM;
    mcpl_hold_signals();
    for (uint32_t tries = 0; error == EEXIST && tries < MOST_NAMES_TRIED; tries++) {
        struct timespec now = {0};

        clock_gettime(CLOCK_REALTIME, &now);
        (void)snprintf(temporary->path, room, "%.*s" MCPL_TEMPORARY_PREFIX "%08" PRIx32,
                       (int)directory.size, directory.data, (uint32_t)nanoseconds(now) + tries);
        *file = open(temporary->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        error = error_of(*file);
    }
    if (error) {
        free(temporary);
    } else {
        if (temporaries)
            temporaries->link = &temporary->next;
        else
            change_handlers(SIG_DFL, remove_temporaries_and_end);
        temporary->next = temporaries;
        temporary->link = &temporaries;
        *out = temporaries = temporary;
    }
    mcpl_release_signals();
    return error;
}

void mcpl_temporary_keep(mcpl_temporary *temporary)
{
    temporary->is_kept = true;
}

void mcpl_temporary_free(mcpl_temporary *temporary)
{
    if (!temporary)
        return;
    mcpl_hold_signals();
    if (!temporary->is_kept)
        unlink(temporary->path);
    *temporary->link = temporary->next;
    if (temporary->next)
        temporary->next->link = temporary->link;
    if (!temporaries)
        change_handlers(remove_temporaries_and_end, SIG_DFL);
    mcpl_release_signals();
    free(temporary);
}

const char *mcpl_temporary_path(const mcpl_temporary *temporary)
{
    return temporary->path;
}

int mcpl_temporary_new(mcpl_temporary **out, const char *path, bool like_existing, mcps_str bytes)
{
    mcpl_temporary *temporary = NULL;
    int file = -1;
    int error = create_temporary(&temporary, &file, path, like_existing ? 0600 : 0666);

    if (temporary) {
        error = write_all(file, bytes);
        if (!error && like_existing)
            error = mcpl_copy_attributes(file, temporary->path, path);
        error = close_after(file, error ? error : error_of(fsync(file)));
    }
    if (error)
        mcpl_temporary_free(temporary);
    *out = error ? NULL : temporary;

    /* EINVAL is for an owner that this user namespace has no number for. */
    bool is_forbidden = error == EACCES || error == EPERM || error == EROFS || error == EINVAL;
    return like_existing && is_forbidden ? ENOTSUP : error;
}
