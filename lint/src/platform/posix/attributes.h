/* What a file has besides its content. */
#ifndef MCPL_PLATFORM_POSIX_ATTRIBUTES_H
#define MCPL_PLATFORM_POSIX_ATTRIBUTES_H

/* Gives `file`, which is open at `path`, the owner, group, mode, ACL and extended attributes of the
 * file at `from`. Returns 0 or an errno value. */
int mcpl_copy_attributes(int file, const char *path, const char *from);

#endif
