#include "settings/directives.h"

#include "base/error.h"
#include "engine/file_type.h"
#include "read/text.h"
#include "settings/comments.h"
#include "settings/review.h"

#define MARKER "mcp-lint:"
#define BLANK " \t"

typedef struct silence {
    size_t line;
    const mcpl_rule *rule;
} silence;

typedef struct reader {
    mcpl_run run;
    mcpu_buf *silences;
    mcps__locator locator;
    mcpu_buf found;            /* of silence, sorted: those that the findings would need */
    size_t lines[2];           /* that the current comment speaks of */
    bool may_hang_on_variable; /* one of them has a variable, and this run reads none */
} reader;

static int by_line(const void *a, const void *b)
{
    const silence *left = a;
    const silence *right = b;
    int order = mcpu_order(left->line, right->line);

    return order ? order : strcmp(left->rule->id, right->rule->id);
}

static size_t offset_of(const reader *r, mcps_str part)
{
    return (size_t)(part.data - r->run.doc->text.data);
}

static mcps_str after_blanks(mcps_str text, size_t skipped)
{
    text = mcpu_from(text, skipped);
    return mcpu_from(text, mcpu_span(text, BLANK));
}

/* A comment may hold anything, so only what is near a rule's name is repeated. */
static void report_unknown(reader *r, mcps_str name)
{
    mcpl_run *run = &r->run;
    mcps_str nearest = mcpl_nearest_rule(name);

    if (nearest.size) {
        mcpl_report_offset(run, &mcpl_bad_directive, offset_of(r, name),
                           "`%s` is not a rule, so it silences nothing", mcpl_show(run, name));
        mcpl_hint(run, "did you mean `%s`?", nearest.data);
    } else {
        mcpl_report_offset(run, &mcpl_bad_directive, offset_of(r, name),
                           "this is not the name of a rule, so it silences nothing");
        mcpl_hint(run, "write `" MARKER " disable=RULE`; `mcp-lint rules` lists the names");
    }
}

static bool is_needed(const reader *r, const mcpl_rule *rule)
{
    /* The finding may be one that this run could not make, or has yet to. */
    if (r->run.report->is_unread || r->may_hang_on_variable || rule == &mcpl_bad_directive ||
        rule == &mcpl_unused_directive ||
        (rule->needs_machine && r->run.linter->env.mode != MCPL_ENV_CHECK))
        return true;
    for (size_t i = 0; i < MCPU_COUNT(r->lines); i++)
        if (mcpu_buf_search(&r->found, &(silence){r->lines[i], rule}, sizeof(silence), by_line))
            return true;
    return false;
}

static void report_unused(reader *r, mcps_str name)
{
    mcpl_report_offset(&r->run, &mcpl_unused_directive, offset_of(r, name),
                       "this comment silences no `%.*s` finding", MCPU_SHOW(name));
    mcpl_hint(&r->run, "remove the rule's name, or the comment");
}

/* `rest` starts at the `=`. Whatever follows the last name is the author's reason. */
static void read_names(reader *r, mcps_str rest)
{
    do {
        rest = after_blanks(rest, 1);

        mcps_str name = mcpu_slice(rest, 0, mcpu_span_alnum(rest, "-_"));
        const mcpl_rule *rule = mcpl_rule_named(name);
        if (!rule)
            report_unknown(r, name);
        else if (!is_needed(r, rule))
            report_unused(r, name);
        for (size_t i = 0; rule && i < MCPU_COUNT(r->lines); i++)
            MCPU_PUSH(r->silences, silence, {r->lines[i], rule});
        rest = after_blanks(rest, name.size);
    } while (mcpu_starts(rest, ","));
}

static bool stands_alone(mcps_str text, size_t start, size_t end)
{
    mcps_str after = after_blanks(text, end);

    while (start > 0 && mcpu_is_any(text.data[start - 1], BLANK))
        start--;
    return (start == 0 || mcpu_is_newline(text.data[start - 1])) &&
           (after.size == 0 || mcpu_is_newline(after.data[0]));
}

static bool lines_have_variable(mcps_str text, size_t start, size_t end)
{
    mcps_str before = mcpu_slice(text, 0, start);
    mcps_str next = mcpu_from(text, end + mcpu_span(mcpu_from(text, end), BLANK "\r\n"));

    if (stands_alone(text, start, end))
        return mcpu_has(mcpu_slice(next, 0, mcpu_find_any(next, "\r\n")), "$");
    return mcpu_has(mcpu_from(before, mcpu_find_last(before, "\r\n") + 1), "$");
}

static void read_comment(reader *r, mcps_str comment)
{
    size_t marker = mcpu_find(comment, mcps_cstr(MARKER));
    size_t start = offset_of(r, comment);

    if (marker == MCPU_NOT_FOUND)
        return;
    r->lines[0] = mcps__locate(&r->locator, start).line;
    r->lines[1] = mcps__locate(&r->locator, start + comment.size).line +
                  stands_alone(r->run.doc->text, start, start + comment.size);
    r->may_hang_on_variable = r->run.linter->env.mode == MCPL_ENV_NONE &&
                              lines_have_variable(r->run.doc->text, start, start + comment.size);

    mcps_str verb = after_blanks(comment, marker + strlen(MARKER));
    mcps_str rest = after_blanks(verb, strlen("disable"));
    if (mcpu_starts(verb, "disable") && mcpu_starts(rest, "=")) {
        read_names(r, rest);
    } else if (mcpu_starts_nocase(verb, "dis") || mcpu_starts_nocase(verb, "ignore")) {
        mcpl_report_offset(&r->run, &mcpl_bad_directive, offset_of(r, verb),
                           "this comment is not understood, so it silences nothing");
        mcpl_hint(&r->run, "write `" MARKER " disable=RULE`");
    }
}

static mcps_status read_comments(reader *r, const mcps__dialect *dialect)
{
    mcps_doc *doc = r->run.doc;
    mcpu_buf comments = mcpu_buf_make(&doc->allocator);
    mcps_error error;
    mcps_status status =
        mcps__is_yaml(dialect) ? mcps__parse_config(doc, dialect, 0, &error) : MCPS_OK;

    if (status == MCPS_OK && !doc->out_of_memory)
        mcpl_find_comments(&comments, doc, dialect->syntax);
    for (size_t i = 0; i < mcpl_report_count(r->run.report); i++) {
        const mcpl_diagnostic *finding = mcpl_report_at(r->run.report, i);

        MCPU_PUSH(&r->found, silence, {finding->position.line, finding->rule});
    }
    mcpu_buf_sort(&r->found, sizeof(silence), by_line);
    r->locator = mcps__locator_make(doc->text);
    for (size_t i = 0; i < MCPU_LENGTH(&comments, mcps_str); i++)
        read_comment(r, MCPU_ITEMS(&comments, mcps_str)[i]);
    mcpu_buf_sort(r->silences, sizeof(silence), by_line);
    mcps__doc_absorb(doc, &comments);
    mcps__doc_absorb(doc, &r->found);
    return doc->out_of_memory || r->silences->status != MCPS_OK ? MCPS_ERR_NOMEM : status;
}

static void settle_again(mcpl_run *run)
{
    for (size_t i = 0; i < mcpl_report_count(run->report); i++)
        mcpl_report_at(run->report, i)->position.line = 0;
    mcpl_settle(run, run->doc->text);
}

mcps_status mcpl_read_directives(mcpu_buf *silences, mcpl_report *report, mcpl_linter *linter,
                                 mcps_str bytes)
{
    const mcps_allocator *allocator = &linter->allocator;
    reader r = {{linter, report, report->file, .scratch = mcpu_buf_make(allocator)},
                .silences = silences,
                .found = mcpu_buf_make(allocator)};
    const mcps__dialect *dialect = linter->dialect;
    size_t count = mcpl_report_count(report);

    if (!dialect && !mcpl_is_config(report->file, bytes, allocator))
        return MCPS_OK;

    mcps_status status = mcps__open_text(&r.run.doc, bytes, MCPS_READ_BORROW | MCPS__READ_LATIN1,
                                         MCPS_MAX_CONFIG_BYTES, allocator, NULL);
    if (status == MCPS_OK && mcpu_has(r.run.doc->text, MARKER)) {
        if (!dialect)
            status = mcps__recognise(&dialect, report->file, bytes, allocator);
        if (status == MCPS_OK && dialect)
            status = read_comments(&r, mcps__form_for(dialect, r.run.doc->text));
        if (mcpl_report_count(report) > count)
            settle_again(&r.run);
    }
    mcps_doc_release(r.run.doc);
    return mcpl_finish_run(&r.run, status);
}

bool mcpl_is_silenced(const mcpu_buf *silences, const mcpl_diagnostic *finding)
{
    silence key = {finding->position.line, finding->rule};

    return mcpu_buf_search(silences, &key, sizeof key, by_line) != NULL;
}
