/* `mcp-lint convert`. */
#include "cli.h"

#include "convert/file.h"

static void say_losses(cli *c, const char *path, const mcpl_report *losses)
{
    for (size_t i = 0; i < mcpl_report_count(losses); i++) {
        const mcpl_diagnostic *loss = mcpl_report_at(losses, i);

        cli_say(c, loss->severity == MCPL_NOTE ? CLI_CLEAN : CLI_FINDINGS,
                "%s:%zu:%zu: %s: `%s` %s", path, loss->position.line, loss->position.column,
                mcpl_severity_name(loss->severity), loss->path, loss->message + loss->subject_size);
    }
}

static void convert(cli *c, mcpl_conversion *conversion)
{
    const char *path = conversion->path;
    mcpl_report losses;
    mcps_error error;
    mcps_status status = mcpl_convert_file(&c->out, &losses, conversion, &error);

    if (status == MCPS_OK)
        say_losses(c, path, &losses);
    else if (status == MCPS_ERR_VALUE && !conversion->from)
        cli_say(c, CLI_CANNOT_RUN,
                "mcp-lint: cannot tell whose config %s is; name the client with --dialect", path);
    else
        cli_say_failure(c, CLI_FINDINGS, path, status, &error);
    mcpl_report_dispose(&losses);
}

void cli_convert(cli *c)
{
    const char *path = cli_operand(c, 0);
    const char *source = cli_value(c, "--dialect");

    if (!cli_value(c, "--to")) {
        cli_usage_error(c, "convert needs --to DIALECT");
        return;
    }

    const mcps__dialect *to = mcps__dialect_named(cli_value(c, "--to"));
    const mcps__dialect *from = mcps__dialect_named(source);
    mcpu_buf bytes = mcpu_buf_make(NULL);
    if (cli_read(c, &bytes, path, MCPS_MAX_CONFIG_BYTES))
        convert(c, &(mcpl_conversion){path, mcpu_buf_text(&bytes), from, to});
    mcpu_buf_dispose(&bytes);
}
