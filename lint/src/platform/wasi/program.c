#include "platform/wasi/host.h"

#include <errno.h>

/* How the host adds to a buffer. With NULL for the buffer, it gets room that is never freed. */
__attribute__((export_name("grow"))) char *mcpl_grow_for_host(mcpu_buf *buf, size_t size);

char *mcpl_grow_for_host(mcpu_buf *buf, size_t size)
{
    return buf ? mcpu_grow(buf, size) : mcpu_calloc(NULL, size);
}

/* As a library it has no host, and takes the paths of its caller as POSIX does. */
static bool has_windows_host;

const char *const *mcpl_start_program(int argc, char **argv)
{
    has_windows_host = host_is_windows();
    return (const char *const *)argv + (argc > 0);
}

bool mcpl_is_on_windows(void)
{
    return has_windows_host;
}

bool mcpl_is_on_macos(void)
{
    return host_is_macos();
}

const char *mcpl_getenv(const char *name)
{
    return host_getenv(name);
}

bool mcpl_can_show_colour(void)
{
    return host_can_show_colour();
}

int mcpl_run_process(mcpl_process *out, const char *const *argv, mcps_str input,
                     int64_t most_milliseconds)
{
    double outcome[3] = {0};

    *out = (mcpl_process){.output = mcpu_buf_make(NULL), .errors = mcpu_buf_make(NULL)};

    int error = host_run(outcome, &out->output, &out->errors, argv, input.data, input.size,
                         (double)most_milliseconds, MCPS_MAX_DUMP_BYTES);
    out->ending = (mcpl_ending)outcome[0];
    out->code = (int)outcome[1];
    out->milliseconds = (int64_t)outcome[2];
    mcpl_drop_early_errors(out);
    return error || out->output.status == MCPS_OK ? error : ENOMEM;
}

bool mcpl_write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}
