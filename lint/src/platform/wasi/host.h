/* WebAssembly has no files of its own. The host, bindings/javascript/bin, answers for them. */
#ifndef MCPL_PLATFORM_WASI_HOST_H
#define MCPL_PLATFORM_WASI_HOST_H

#include "platform/system_write.h"

/* A function of the host. One that can fail gives 0 or an errno value, and one that takes a buffer
 * adds to it. */
#define MCPL_HOST(name) __attribute__((import_module("host"), import_name(#name))) host_##name

int MCPL_HOST(is_windows)(void);
int MCPL_HOST(is_macos)(void);
int MCPL_HOST(can_show_colour)(void);

/* The value lasts as long as the program. */
const char *MCPL_HOST(getenv)(const char *name);

int MCPL_HOST(read_file)(mcpu_buf *out, const char *path, size_t limit);
int MCPL_HOST(read_input)(char *bytes, size_t room, size_t *size);
int MCPL_HOST(list_directory)(mcpu_buf *out, const char *path);
int MCPL_HOST(real_path)(mcpu_buf *out, const char *path);
int MCPL_HOST(read_link)(mcpu_buf *out, const char *path);
int MCPL_HOST(make_directory)(const char *path);

/* The fields of POSIX's stat, with its bits for `mode`, and times in nanoseconds. */
typedef struct mcpl_host_stat {
    uint64_t device, inode, links, owner, group, mode, size, written_at, changed_at;
} mcpl_host_stat;

enum { MCPL_HOST_TYPE = 0170000, MCPL_HOST_FILE = 0100000, MCPL_HOST_DIRECTORY = 0040000 };

int MCPL_HOST(stat)(mcpl_host_stat *out, const char *path);
int MCPL_HOST(lstat)(mcpl_host_stat *out, const char *path);
int MCPL_HOST(fstat)(mcpl_host_stat *out, int descriptor);
int MCPL_HOST(check_executable)(const char *path);
int MCPL_HOST(check_writable)(const char *path);

int MCPL_HOST(create_file)(const char *path, const char *bytes, size_t size);
int MCPL_HOST(overwrite_file)(const char *path, const char *bytes, size_t size);
int MCPL_HOST(write_stream)(const char *path, int descriptor, const char *bytes, size_t size);
int MCPL_HOST(rename)(const char *from, const char *to);
int MCPL_HOST(remove)(const char *path);
int MCPL_HOST(sync_directory_of)(const char *path);
uint32_t MCPL_HOST(random)(void);
void MCPL_HOST(hold_signals)(int holds);

/* `outcome` gets the mcpl_ending, the code and the milliseconds that it took. */
int MCPL_HOST(run)(double outcome[3], mcpu_buf *output, mcpu_buf *errors, const char *const *argv,
                   const char *input, size_t size, double most_milliseconds, size_t most_output);

static inline mcpl_file_kind mcpl_host_kind(const mcpl_host_stat *info)
{
    return (info->mode & MCPL_HOST_TYPE) == MCPL_HOST_FILE        ? MCPL_FILE
           : (info->mode & MCPL_HOST_TYPE) == MCPL_HOST_DIRECTORY ? MCPL_DIRECTORY
                                                                  : MCPL_SPECIAL;
}

#endif
