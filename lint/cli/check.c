/* mcp-lint FILE... */
#include "cli.h"

#include "system.h"

typedef struct checker {
    cli *c;
    mcpl_linter linter;
    mcpl_severity fail_on;
    mcpl_json_list *json; /* NULL for text */
} checker;

static void check_file(checker *k, const char *path)
{
    mcps__buf bytes = mcps__buf_make(NULL);
    mcpl_report report;

    if (!cli_read(k->c, &bytes, path, mcpl_size_limit(path))) {
        mcps__buf_dispose(&bytes);
        return;
    }
    mcps_status status = mcpl_lint(&report, &k->linter, path, mcps__buf_text(&bytes));
    if (status != MCPS_OK)
        cli_say_failure(k->c, CLI_CANNOT_RUN, path, status, NULL);
    else if (k->json)
        mcpl_put_report_json(k->json, &report);
    else
        mcpl_put_report_text(&k->c->out, &report, mcpl_wants_colour(stdout));
    for (size_t i = 0; i < mcpl_report_count(&report); i++)
        if (mcpl_report_at(&report, i)->severity >= k->fail_on)
            cli_raise(k->c, CLI_FINDINGS);
    mcpl_report_dispose(&report);
    mcps__buf_dispose(&bytes);
}

void cli_check(cli *c)
{
    bool as_json = cli_choice(c, CLI_FORMAT, "text json", 0) == 1;
    checker k = {c, .fail_on = (mcpl_severity)cli_choice(c, CLI_FAIL_ON, "note warning error",
                                                         MCPL_WARNING)};
    size_t cursor = 0;

    mcps_config *config = NULL;
    if (cli_start_linter(c, &k.linter) && cli_set_dump_options(c, &k.linter, &config)) {
        mcpl_json_list list = mcpl_json_list_open(&c->out, as_json ? "{\"diagnostics\": [" : "");

        k.json = as_json ? &list : NULL;
        for (const char *path; (path = cli_next(c, CLI_OPERAND, &cursor)) != NULL;)
            check_file(&k, path);
        mcps__puts(&c->out, !as_json ? "" : list.count ? "\n]" : "]");
        cli_put_summary(&c->out, &k.linter, as_json);
        mcps__puts(&c->out, as_json ? "}\n" : "");
    }
    mcps_config_free(config);
    mcpl_linter_dispose(&k.linter);
}
