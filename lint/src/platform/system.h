/* With system_write.h, everything that the linter asks of the operating system. Each system answers
 * in its own folder. It opens no socket, and runs nothing but the command that follows
 * `mcp-lint fuzz --`, and git for `--skip-ignored`. Names and values are UTF-8 on Windows too. */
#ifndef MCPL_PLATFORM_SYSTEM_H
#define MCPL_PLATFORM_SYSTEM_H

#include "util/buf.h"

#include <stdio.h>

/* Readies the standard streams. Gives the words after the program's name; NULL without memory. */
const char *const *mcpl_start_program(int argc, char **argv);

/* Decides how paths are written and how programs are found. WebAssembly learns it from its host. */
bool mcpl_is_on_windows(void);

/* Decides where clients keep a user's files. */
bool mcpl_is_on_macos(void);

/* These four return 0 or an errno value. */

/* Reads a file, or standard input for "-". Stops soon after `limit` bytes, so that the reader sees
 * that the limit was passed without the rest being held. */
int mcpl_read_file(mcpu_buf *out, const char *path, size_t limit);

/* Waits for standard input, and takes what has come. `*size` is 0 at its end. */
int mcpl_read_input(char *bytes, size_t room, size_t *size);

/* Writes the names in a directory, in no order, each with a slash after it. */
int mcpl_list_directory(mcpu_buf *out, const char *path);

/* A symbolic link is not a directory here, whatever it leads to. */
int mcpl_probe_directory(const char *path, bool *is_directory);

/* Writes a directory's absolute path, free of links and with a final slash; or nothing. On Windows
 * too, the separators are slashes. */
void mcpl_put_real_directory(mcpu_buf *out, const char *path);

typedef enum mcpl_file_kind {
    MCPL_MISSING,
    MCPL_FILE,
    MCPL_PROGRAM, /* a file that may be executed; on Windows, any file */
    MCPL_DIRECTORY,
    MCPL_SPECIAL
} mcpl_file_kind;

mcpl_file_kind mcpl_file_kind_of(const char *path);

/* Returns 0 or an errno value. */
int mcpl_make_directory(const char *path);

typedef enum mcpl_ending { MCPL_EXITED, MCPL_SIGNALLED, MCPL_TIMED_OUT, MCPL_FLOODED } mcpl_ending;

enum { MCPL_KEPT_ERRORS = 4096 };

typedef struct mcpl_process {
    mcpl_ending ending;
    int code; /* the exit status, or the signal */
    int64_t milliseconds;
    mcpu_buf output;
    mcpu_buf errors; /* the last MCPL_KEPT_ERRORS bytes of its standard error */
} mcpl_process;

/* Runs a command, with no shell, on `input`. Nothing that it started in its process group outlives
 * the call. Returns 0, or an errno value if it could not be run; disposed of either way. */
int mcpl_run_process(mcpl_process *out, const char *const *argv, mcps_str input,
                     int64_t most_milliseconds);

static inline void mcpl_process_dispose(mcpl_process *process)
{
    mcpu_buf_dispose(&process->output);
    mcpu_buf_dispose(&process->errors);
}

static inline void mcpl_drop_early_errors(mcpl_process *process)
{
    mcpu_buf *errors = &process->errors;

    if (errors->size > MCPL_KEPT_ERRORS) {
        memmove(errors->data, errors->data + errors->size - MCPL_KEPT_ERRORS, MCPL_KEPT_ERRORS);
        errors->size = MCPL_KEPT_ERRORS;
    }
}

/* NULL if unset. */
const char *mcpl_getenv(const char *name);

/* True if standard output is a terminal that understands the escape sequences for colour. */
bool mcpl_can_show_colour(void);

/* A sink's `write`, over a FILE. */
bool mcpl_write_to_stream(void *stream, const char *bytes, size_t size);

static inline mcps_sink mcpl_stream_sink(FILE *stream)
{
    return (mcps_sink){mcpl_write_to_stream, stream};
}

#endif
