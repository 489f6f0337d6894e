/* mcp-lint normalize */
#include "cli.h"

#include "base/unicode.h"
#include "read/text.h"
#include "system.h"
#include "tool/dump.h"

#define STEP_NAMES "definitions strip-nullable collapse-const-unions repair-objects"

typedef struct normalizer {
    cli *c;
    unsigned steps;
    mcps_loss max_loss;
    bool check;
    mcpl_json_list *report; /* NULL unless one was asked for */
    size_t report_bytes;
    cli_dump *input;
} normalizer;

static json_t *edits_json(normalizer *n, const mcps_doc *result)
{
    mcps__buf pointer = mcps__buf_make(NULL);
    json_t *edits = json_array();
    const mcps_edit *edit;

    for (size_t i = 0; edits && (edit = mcps_edit_at(result, i)) != NULL; i++) {
        pointer.size = 0;

        bool whole = mcps_edit_pointer(edit, mcps__buf_sink(&pointer)) == MCPS_OK;
        json_t *entry =
            json_pack("{s:o,s:s,s:s,s:s}", "pointer", mcpl_json_text(mcps__buf_text(&pointer)),
                      "rule", mcps_edit_rule(edit), "label", mcps_loss_name(mcps_edit_loss(edit)),
                      "message", mcps_edit_summary(edit));
        /* Each pointer repeats its parents' names, so a small dump can ask for a huge report. */
        n->report_bytes += pointer.size;
        if (n->report_bytes > MCPS_MAX_DUMP_BYTES)
            mcps__buf_fail(n->report->out, MCPS_ERR_LIMIT);
        if (json_array_append_new(edits, entry) != 0 || !whole ||
            n->report->out->status != MCPS_OK) {
            json_decref(edits);
            edits = NULL;
        }
    }
    mcps__buf_dispose(&pointer);
    return edits;
}

/* `refusal` is NULL for a tool that was rewritten. */
static void add_to_report(normalizer *n, size_t index, const mcps_doc *tool, const mcps_doc *result,
                          const char *refusal)
{
    const mcps_value *name = mcps_tool_name(mcps_doc_root(tool));

    if (n->report)
        mcpl_json_list_take(n->report,
                            json_pack("{s:o,s:I,s:o,s:o,s:s*}", "file",
                                      mcpl_json_text(mcps_cstr(n->input->path)), "index",
                                      (json_int_t)index, "name",
                                      name ? mcpl_json_text(mcps_text(name)) : json_null(), "edits",
                                      edits_json(n, result), "error", refusal));
}

static void say_of_tool(normalizer *n, cli_exit level, const mcps_doc *tool, const char *severity,
                        const char *what)
{
    mcps_position at = mcps__locate(&n->input->locator, mcps__offset(tool, tool->root));
    mcps_str name = mcps__slice(mcps_text(mcps_tool_name(tool->root)), 0, 200);

    cli_say(n->c, level, "%s:%zu:%zu: %s: tool `%.*s` %s", n->input->path, at.line, at.column,
            severity, (int)name.size, name.data, what);
}

/* Writes why the result is refused, if it is. */
static void judge(const normalizer *n, mcps__buf *refusal, const mcps_doc *result)
{
    const mcps_edit *edit;

    if (!result)
        mcps__puts(refusal,
                   "was kept as it was: its schema does not settle within the limit of rounds");
    for (size_t i = 0; refusal->size == 0 && (edit = mcps_edit_at(result, i)) != NULL; i++) {
        mcps__buf pointer = mcps__buf_make(NULL);

        if (mcps_edit_loss(edit) <= n->max_loss)
            continue;
        mcps__buf_fail(refusal, mcps_edit_pointer(edit, mcps__buf_sink(&pointer)));
        pointer.size = mcps__valid_utf8_prefix(mcps__buf_text(&pointer));
        mcps__putf(refusal, "was kept as it was: %s at %s is %s, beyond --max-loss %s",
                   mcps_edit_rule(edit), mcps__buf_cstr(&pointer),
                   mcps_loss_name(mcps_edit_loss(edit)), mcps_loss_name(n->max_loss));
        mcps__buf_dispose(&pointer);
    }
}

static mcps_status rewrite_tool(void *user, mcps_doc **out, size_t index, mcps_doc *tool,
                                const mcps_error *error)
{
    normalizer *n = user;
    mcps__buf refusal = mcps__buf_make(NULL);
    mcps_doc *result;

    if (!tool) {
        cli_say_bad_tool(n->c, n->input, error);
        add_to_report(n, index, NULL, NULL, error->message);
        return MCPS_OK;
    }
    if (mcps_tool_normalize(&result, tool, tool->root, n->steps) == MCPS_ERR_NOMEM)
        return MCPS_ERR_NOMEM;
    judge(n, &refusal, result);
    if (refusal.size) {
        say_of_tool(n, CLI_FINDINGS, tool, "error", mcps__buf_cstr(&refusal));
        add_to_report(n, index, tool, NULL, mcps__buf_cstr(&refusal));
    } else if (result && result->root != tool->root) {
        const mcps_value *schema = mcps_tool_schema(tool->root);

        add_to_report(n, index, tool, result, NULL);
        if (n->check)
            say_of_tool(n, CLI_FINDINGS, tool, "warning", "would be rewritten");
        else if (mcps__is_string(schema) || mcps__is_array(schema))
            say_of_tool(n, CLI_CLEAN, tool, "warning",
                        "had a schema that was not an object, and now has no parameters");
        *out = mcps_doc_retain(result);
    }
    mcps_doc_release(result);
    return mcps__buf_finish(&refusal);
}

static bool discard(void *user, const char *bytes, size_t size)
{
    (void)user, (void)bytes, (void)size;
    return true;
}

/* A file that is replaced keeps its encoding, and is left alone if nothing in it would differ. */
static void replace_input(normalizer *n, const mcps__buf *text)
{
    mcps__buf bytes = mcps__buf_make(NULL);

    mcps__put_encoded_like(&bytes, mcps__buf_text(text), n->input->dump->source);
    if (bytes.status != MCPS_OK ||
        !mcps__same(mcps__buf_text(&bytes), mcps__buf_text(&n->input->bytes)))
        cli_write(n->c, n->input->path, &bytes);
    mcps__buf_dispose(&bytes);
}

static void normalize_dump(normalizer *n)
{
    cli *c = n->c;
    const char *output = cli_value(c, CLI_OUTPUT);
    bool in_place = cli_value(c, CLI_IN_PLACE) != NULL;
    bool compact = cli_value(c, CLI_COMPACT) != NULL;
    mcps__buf text = mcps__buf_make(NULL);
    mcps_sink sink = n->check ? (mcps_sink){discard, NULL}
                              : mcps__buf_sink(output || in_place ? &text : &c->out);
    mcps_status status = mcps_dump_rewrite(n->input->dump, compact, rewrite_tool, n, sink);

    if (status != MCPS_OK && c->out.status == MCPS_OK)
        cli_say_failure(c, CLI_CANNOT_RUN, n->input->path, text.status ? text.status : status,
                        NULL);
    else if (in_place)
        replace_input(n, &text);
    else if (output)
        cli_write(c, output, &text);
    else if (!n->check && !compact && !mcps__ends_nocase(n->input->dump->framed, "\n"))
        mcps__putc(&c->out, '\n');
    mcps__buf_dispose(&text);
}

static unsigned chosen_steps(cli *c)
{
    unsigned steps = 0;
    size_t cursor = 0;

    for (const char *list; (list = cli_next(c, CLI_ONLY, &cursor)) != NULL;) {
        mcps_str rest = mcps_cstr(list);
        mcps_str name;

        mcps__next_word(&rest, ", ", &name);
        do {
            size_t step = cli_choose(c, "--only", name, STEP_NAMES);
            steps |= step == MCPS__NOT_FOUND ? 0 : 1U << step;
        } while (mcps__next_word(&rest, ", ", &name));
    }
    return steps ? steps : MCPS_STEPS_BASIC;
}

static void check_usage(cli *c)
{
    const char *report = cli_value(c, CLI_REPORT);
    const char *output = cli_value(c, CLI_OUTPUT);
    size_t destinations = (size_t)(output != NULL) + (cli_value(c, CLI_IN_PLACE) != NULL) +
                          (cli_value(c, CLI_CHECK) != NULL);
    size_t cursor = 0;

    if (destinations > 1)
        cli_usage_error(c, "--check, -i and -o exclude each other");
    if (output && cli_count(c, CLI_OPERAND) > 1)
        cli_usage_error(c, "-o takes one DUMP; use -i for several");
    if (report && strcmp(report, "-") == 0 && destinations == 0)
        cli_usage_error(c,
                        "--report - needs --check, -i or -o, as the dump goes to standard output");
    if (report && output && mcpl_is_same_file(report, output))
        cli_usage_error(c, "--report and -o name the same file");
    for (const char *path; (path = cli_next(c, CLI_OPERAND, &cursor)) != NULL;) {
        if (strcmp(path, "-") == 0 && cli_value(c, CLI_IN_PLACE))
            cli_usage_error(c, "-i cannot replace standard input");
        if (strcmp(path, "-") != 0 && report && mcpl_is_same_file(report, path))
            cli_usage_error(c, "--report would replace the dump %s", path);
    }
}

void cli_normalize(cli *c)
{
    const char *report_path = cli_value(c, CLI_REPORT);
    mcps__buf report = mcps__buf_make(NULL);
    mcpl_json_list list =
        mcpl_json_list_open(&report, "{\"version\": 1, \"target\": \"basic\", \"tools\": [");
    normalizer n = {
        .c = c,
        .steps = chosen_steps(c),
        .max_loss =
            (mcps_loss)cli_choice(c, CLI_MAX_LOSS, "exact mapped narrower lossy", MCPS_LOSS_LOSSY),
        .check = cli_value(c, CLI_CHECK) != NULL,
        .report = report_path ? &list : NULL,
    };
    bool read_any = false;
    size_t cursor = 0;

    check_usage(c);
    for (bool usable = c->exit == CLI_CLEAN; usable;) {
        cli_dump input = {.path = cli_next(c, CLI_OPERAND, &cursor)};

        if (!input.path)
            break;
        n.input = &input;
        if (cli_open_dump(c, &input)) {
            normalize_dump(&n);
            read_any = true;
        }
        cli_close_dump(&input);
    }
    mcpl_json_list_close(&list, "]}");
    if (report.status == MCPS_ERR_LIMIT)
        cli_say(c, CLI_CANNOT_RUN,
                "mcp-lint: the report passes the limit of 256 MiB, and was not written");
    else if (report_path && read_any)
        cli_write(c, report_path, &report);
    mcps__buf_dispose(&report);
}
