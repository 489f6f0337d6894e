#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)

#include "platform/system.h"

#include <stdlib.h>
#include <unistd.h>

const char *const *mcpl_start_program(int argc, char **argv)
{
    return (const char *const *)argv + (argc > 0);
}

bool mcpl_is_on_windows(void)
{
    return false;
}

bool mcpl_is_on_macos(void)
{
#ifdef __APPLE__
    return true;
#else
    return false;
#endif
}

const char *mcpl_getenv(const char *name)
{
    return getenv(name);
}

bool mcpl_can_show_colour(void)
{
    return isatty(STDOUT_FILENO);
}

bool mcpl_write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}
