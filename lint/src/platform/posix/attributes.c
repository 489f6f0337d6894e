#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "platform/posix/attributes.h"

#include "util/str.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/xattr.h>

/* The kernel's limit on one value, and on the list of names. */
enum { MOST_BYTES = 64 * 1024 };

static int error_of(int result)
{
    return result < 0 ? errno : 0;
}

/* The kernel derives these from the content. */
#define INTEGRITY_ATTRIBUTES "security.ima security.evm"

static int copy_extended_attribute(int file, const char *from, const char *name)
{
    char wanted[MOST_BYTES];
    char present[MOST_BYTES];
    ssize_t size = getxattr(from, name, wanted, sizeof wanted);

    if (size < 0)
        return errno == ENODATA ? error_of(fremovexattr(file, name)) : errno;
    /* A security label may be right already, and yet not ours to set. */
    if (fgetxattr(file, name, present, sizeof present) == size &&
        memcmp(present, wanted, (size_t)size) == 0)
        return 0;
    return error_of(fsetxattr(file, name, wanted, (size_t)size, 0));
}

/* Makes each attribute that the file at `listed` has the same on `file` as on `from`. */
static int copy_listed_attributes(int file, const char *from, const char *listed)
{
    char names[MOST_BYTES];
    ssize_t size = listxattr(listed, names, sizeof names);
    int error = size < 0 && errno != ENOTSUP ? errno : 0;

    for (ssize_t at = 0; !error && at < size; at += (ssize_t)strlen(names + at) + 1)
        if (!mcpu_in(mcps_cstr(names + at), INTEGRITY_ATTRIBUTES))
            error = copy_extended_attribute(file, from, names + at);
    return error;
}

/* An ACL is one of them. The first pass removes what the directory gave the new file. */
static int copy_extended_attributes(int file, const char *path, const char *from)
{
    int error = copy_listed_attributes(file, from, path);

    return error ? error : copy_listed_attributes(file, from, from);
}
#elif defined(__APPLE__)
#include <copyfile.h>

static int copy_extended_attributes(int file, const char *path, const char *from)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    bool is_copied =
        source >= 0 && fcopyfile(source, file, NULL, COPYFILE_ACL | COPYFILE_XATTR) == 0;

    (void)path;
    if (source >= 0)
        close(source);
    return is_copied ? 0 : ENOTSUP;
}
#else
static int copy_extended_attributes(int file, const char *path, const char *from)
{
    (void)file, (void)path, (void)from;
    return ENOTSUP;
}
#endif

static bool has_same_owners(const struct stat *a, const struct stat *b)
{
    return a->st_uid == b->st_uid && a->st_gid == b->st_gid;
}

/* In this order, as a new owner clears mode bits and capabilities, and an ACL sets mode bits. */
int mcpl_copy_attributes(int file, const char *path, const char *from)
{
    struct stat old;
    struct stat made;

    if (stat(from, &old) != 0 || fstat(file, &made) != 0 ||
        (!has_same_owners(&old, &made) && fchown(file, old.st_uid, old.st_gid) != 0))
        return errno;

    int error = copy_extended_attributes(file, path, from);
    if (error)
        return error;
    /* Some file systems refuse this and have one mode for all; others drop bits in silence. */
    (void)fchmod(file, old.st_mode & 07777);
    if (fstat(file, &made) != 0)
        return errno;
    return has_same_owners(&old, &made) && made.st_mode == old.st_mode ? 0 : ENOTSUP;
}
