#include "settings/review.h"

#include "settings/directives.h"
#include "util/suggest.h"

const mcpl_rule mcpl_bad_settings = {
    "bad-settings",
    MCPL_ERROR,
    "a `" MCPL_SETTINGS_NAME "` has a mistake",
    "Every key, rule and value of the settings is checked, because a misspelt one would do "
    "nothing. "
    "Faulty settings are not applied at all, and the exit status is 2.",
    "severities:\n  syntax: eror\n",
    "severities:\n  syntax: error\n",
    MCPL_SETTINGS_NAME};

const mcpl_rule mcpl_bad_directive = {
    "bad-directive",
    MCPL_WARNING,
    "a `disable` comment names no rule",
    "A comment `mcp-lint: disable=RULE` silences that rule on its line or, if it stands alone, on "
    "the next. With a misspelt name it silences nothing.",
    MCPL_DEMO "command: demo-mcp # mcp-lint: disable=hiden-whitespace\n",
    MCPL_DEMO "command: demo-mcp # mcp-lint: disable=hidden-whitespace\n",
    NULL};

const mcpl_rule *mcpl_any_rule_at(size_t index)
{
    if (mcpl_rule_at(index))
        return mcpl_rule_at(index);
    if (mcpl_rule_at(index - 1))
        return &mcpl_bad_settings;
    return mcpl_rule_at(index - 2) ? &mcpl_bad_directive : NULL;
}

const mcpl_rule *mcpl_rule_named(mcps_str id)
{
    const mcpl_rule *rule;

    for (size_t i = 0; (rule = mcpl_any_rule_at(i)) != NULL; i++)
        if (mcpu_is(id, rule->id))
            break;
    return rule;
}

mcps_str mcpl_nearest_rule(mcps_str typed)
{
    mcpu_suggestion suggestion = mcpu_suggest(typed);
    const mcpl_rule *rule;

    for (size_t i = 0; (rule = mcpl_any_rule_at(i)) != NULL; i++)
        mcpu_consider(&suggestion, mcps_cstr(rule->id));
    return suggestion.best;
}

mcps_status mcpl_finish_run(mcpl_run *run, mcps_status status)
{
    mcps__doc_absorb(run->report->strings, &run->scratch);
    return status == MCPS_ERR_NOMEM || run->report->strings->out_of_memory ||
                   run->report->diagnostics.status != MCPS_OK
               ? MCPS_ERR_NOMEM
               : MCPS_OK;
}

static bool has_read_failure(const mcpl_report *report)
{
    for (size_t i = 0; i < mcpl_report_count(report); i++)
        if (mcpu_in(mcps_cstr(mcpl_report_at(report, i)->rule->id), "syntax limit"))
            return true;
    return false;
}

mcps_status mcpl_review(mcpl_report *out, const mcpl_subject *subject, mcps_str bytes, bool *parses)
{
    mcpu_buf silences = mcpu_buf_make(&subject->linter->allocator);
    size_t kept = 0;

    subject->linter->platforms = subject->settings->platforms;
    subject->linter->policies = &subject->settings->policies;

    mcps_status status = mcpl_lint(out, subject->linter, subject->path, bytes);
    subject->linter->policies = NULL;
    if (status == MCPS_OK)
        status = mcpl_read_directives(&silences, out, subject->linter, bytes);
    if (parses)
        *parses = !has_read_failure(out);
    for (size_t i = 0; status == MCPS_OK && i < mcpl_report_count(out); i++) {
        mcpl_diagnostic finding = *mcpl_report_at(out, i);

        if (!mcpl_is_silenced(&silences, &finding) &&
            mcpl_file_settings_keep(subject->settings, &finding))
            *mcpl_report_at(out, kept++) = finding;
    }
    out->diagnostics.size = kept * sizeof(mcpl_diagnostic);
    mcpu_buf_dispose(&silences);
    return status;
}
