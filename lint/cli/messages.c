#include "cli.h"

#include "engine/tokens.h"
#include "platform/files.h"
#include "util/terminal.h"

#include <errno.h>
#include <stdio.h>

void cli_raise(cli *c, cli_exit level)
{
    if (level > c->exit)
        c->exit = level;
}

/* The reason is kept, as errno has moved on by the time that the failure is reported. */
static bool note_output(cli *c, bool written)
{
    if (!written && !c->output_error)
        c->output_error = errno;
    return written;
}

static bool write_output(void *user, const char *bytes, size_t size)
{
    return note_output(user, mcpl_write_to_stream(stdout, bytes, size));
}

mcps_sink cli_output_sink(cli *c)
{
    return (mcps_sink){write_output, c};
}

void cli_flush(cli *c)
{
    mcps_sink sink = c->out.sink;
    mcps_status status = mcpu_buf_finish(&c->out);

    c->out = mcpu_buf_over(sink, NULL);
    mcpu_buf_fail(&c->out, note_output(c, fflush(stdout) == 0) ? status : MCPS_ERR_WRITE);
}

static void say(cli *c, const char *before, const char *after, const char *format, va_list args)
    MCPU_PRINTF(4, 0);

static void say(cli *c, const char *before, const char *after, const char *format, va_list args)
{
    mcpu_buf text = mcpu_buf_make(NULL);
    mcpu_buf masked = mcpu_buf_make(NULL);
    mcpu_ci_escaper escaper = {mcpl_write_to_stream, stderr};
    mcpu_buf line = mcpu_buf_over((mcps_sink){mcpu_ci_escape, &escaper}, NULL);

    mcpu_vputf(&text, format, args);
    mcpl_put_without_tokens(&masked, mcpu_buf_text(&text), &c->tokens);
    mcpu_buf_fail(&masked, mcpu_buf_finish(&text));
    mcpu_puts(&line, before);
    mcpu_put_printable(&line, mcpu_buf_text(&masked));
    mcpu_puts(&line, after);
    if (mcpu_buf_finish(&line) == MCPS_ERR_NOMEM || masked.status != MCPS_OK)
        (void)fputs("mcp-lint: out of memory\n", stderr);
    mcpu_buf_dispose(&masked);
}

void cli_say(cli *c, cli_exit level, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    say(c, "", "\n", format, args);
    va_end(args);
    cli_raise(c, level);
}

void cli_usage_error(cli *c, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    say(c, "mcp-lint: ", "\nTry 'mcp-lint --help'.\n", format, args);
    va_end(args);
    cli_raise(c, CLI_CANNOT_RUN);
}

static void say_fault(cli *c, cli_exit level, const char *path, mcps_position at,
                      const char *message, const char *hint)
{
    if (at.line)
        cli_say(c, level, "%s:%zu:%zu: error: %s (%s)", path, at.line, at.column, message, hint);
    else
        cli_say(c, level, "%s: error: %s (%s)", path, message, hint);
}

void cli_say_failure(cli *c, cli_exit level, const char *path, mcps_status status,
                     const mcps_error *error)
{
    if (status == MCPS_ERR_NOMEM || !error)
        cli_say(c, CLI_CANNOT_RUN, "mcp-lint: %s: %s", path, mcps_status_text(status));
    else
        say_fault(c, level, path, error->position, error->message, error->hint);
}

mcps_str cli_short_path(cli *c, const char *path)
{
    if (!c->here.size)
        mcpl_put_real_directory(&c->here, ".");

    /* Windows has many spellings of one folder: by case, by short names, from a drive's own place.
     */
    mcpu_truncate(&c->short_path, 0);
    if (mcpl_is_on_windows() && mcpl_root_size(mcps_cstr(path)))
        mcpl_files_put_absolute(&(mcpl_files){0}, &c->short_path, mcps_cstr(path));
    else
        mcpl_put_with_slashes(&c->short_path, mcps_cstr(path));

    mcps_str name = c->short_path.status ? mcps_cstr(path) : mcpu_buf_text(&c->short_path);
    mcps_str here = mcpu_buf_text(&c->here);
    if (here.size && mcpu_same(mcpu_slice(name, 0, here.size), here))
        name = mcpu_from(name, here.size + mcpu_span(mcpu_from(name, here.size), "/"));
    while (mcpu_starts(name, "./"))
        name = mcpu_from(name, 1 + mcpu_span(mcpu_from(name, 1), "/"));
    return name;
}

void cli_on_problem(void *user, const mcpl_problem *problem)
{
    cli *c = user;
    /* The path of a settings file was found, and not typed. */
    const char *path = mcpu_ends_nocase(mcps_cstr(problem->path), MCPL_SETTINGS_NAME)
                           ? cli_short_path(c, problem->path).data
                           : problem->path;

    if (!path)
        cli_usage_error(c, "%s", problem->message);
    else if (problem->os_error)
        cli_say(c, CLI_CANNOT_RUN, "mcp-lint: cannot read %s: %s", path,
                strerror(problem->os_error));
    else if (!problem->hint)
        cli_say(c, CLI_CANNOT_RUN, "mcp-lint: %s %s", path, problem->message);
    else
        say_fault(c, CLI_CANNOT_RUN, path, problem->position, problem->message, problem->hint);
}
