/* A file's findings as its project wants them: after its settings, its `disable` comments and
 * its baseline. */
#ifndef MCPL_SETTINGS_REVIEW_H
#define MCPL_SETTINGS_REVIEW_H

#include "engine/run.h"
#include "rules/check.h"
#include "settings/settings.h"

typedef struct mcpl_subject {
    mcpl_linter *linter;
    const mcpl_file_settings *settings;
    const char *path;
} mcpl_subject;

/* As mcpl_lint(). `*parses`, if asked for, is false after a syntax error, even a silenced one. */
mcps_status mcpl_review(mcpl_report *out, const mcpl_subject *subject, mcps_str bytes,
                        bool *parses);

/* The rules for the linter's own settings, `disable` comments and baseline. */
extern const mcpl_rule mcpl_bad_settings, mcpl_bad_directive, mcpl_unused_directive,
    mcpl_unused_ignore, mcpl_stale_baseline;

/* Those of mcpl_rule_at(), then these; NULL past the last. */
const mcpl_rule *mcpl_any_rule_at(size_t index);
const mcpl_rule *mcpl_rule_named(mcps_str id);

/* Empty if none is near. */
mcps_str mcpl_nearest_rule(mcps_str typed);

/* For a file that is no config or dump. False without memory. */
bool mcpl_start_run(mcpl_run *out, mcpl_report *report, mcpl_linter *linter, const char *path);

/* Disposes of a run's scratch. MCPS_ERR_NOMEM if memory ran out at any point, else MCPS_OK. */
mcps_status mcpl_finish_run(mcpl_run *run, mcps_status status);

#endif
