/* mcp-lint lsp */
#include "cli.h"

#include "lsp/lsp.h"

/* Gives the same options again after `--no-env`, since an editor's environment is seldom the
 * client's, and opening a stranger's file must not read a `.env`. */
static bool parse_without_env(cli *c, mcpu_arguments *out, mcpu_buf *words)
{
    const mcpu_command *command = c->arguments.command;

    MCPU_PUSH(words, const char *, command->name);
    MCPU_PUSH(words, const char *, "--no-env");
    for (size_t i = 0; i < MCPU_MOST_GROUPS; i++) {
        for (const mcpu_option *row = command->groups[i].options; row && row->name; row++) {
            size_t cursor = 0;

            for (const char *value; (value = cli_next(c, row->name, &cursor)) != NULL;) {
                MCPU_PUSH(words, const char *, row->name);
                if (row->value)
                    MCPU_PUSH(words, const char *, value);
            }
        }
    }
    MCPU_PUSH(words, const char *, NULL);
    return words->status == MCPS_OK &&
           mcpu_parse(out, &cli_program, MCPU_ITEMS(words, const char *)) == MCPU_RUN_COMMAND;
}

static void serve(cli *c, mcpl_lsp *server)
{
    char bytes[16 * 1024];
    size_t size = 1;

    while (size && !server->has_exited && c->exit == CLI_CLEAN && c->out.status == MCPS_OK) {
        int error = mcpl_read_input(bytes, sizeof bytes, &size);

        if (error)
            cli_on_problem(c, &(mcpl_problem){"standard input", error});
        else if (mcpl_lsp_feed(server, (mcps_str){bytes, size}) != MCPS_OK)
            cli_say(c, CLI_CANNOT_RUN, "mcp-lint: out of memory");
        cli_flush(c);
    }
    /* The protocol asks for 1 where the editor leaves without `shutdown`. */
    if (server->phase != MCPL_LSP_SHUT_DOWN)
        cli_raise(c, CLI_FINDINGS);
}

void cli_lsp(cli *c)
{
    bool reads_env = cli_value(c, "--read-env") || cli_value(c, "--check-env");
    mcpu_arguments without_env = {0};
    mcpu_buf words = {0};
    mcpl_lsp server;

    if (cli_value(c, "--read-env") && cli_value(c, "--no-env")) {
        cli_usage_error(c, "--no-env and --read-env exclude each other");
    } else if (!reads_env && !parse_without_env(c, &without_env, &words)) {
        cli_say(c, CLI_CANNOT_RUN, "mcp-lint: out of memory");
    } else {
        if (mcpl_lsp_start(&server, &c->out, reads_env ? &c->arguments : &without_env,
                           (mcpl_files){0}, (mcpl_observer){cli_on_problem, NULL, c}, NULL))
            serve(c, &server);
        mcpl_lsp_dispose(&server);
    }
    mcpu_arguments_dispose(&without_env);
    mcpu_buf_dispose(&words);
}
