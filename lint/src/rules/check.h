/* Checks one file against every rule. */
#ifndef MCPL_RULES_CHECK_H
#define MCPL_RULES_CHECK_H

#include "engine/linter.h"

/* NULL past the last. */
const mcpl_rule *mcpl_rule_at(size_t index);
void mcpl_linter_init(mcpl_linter *linter, mcpl_env_mode mode, const mcps_allocator *allocator);
void mcpl_linter_dispose(mcpl_linter *linter);

/* Checks a config or a dump. The report borrows `bytes`, and is disposed of after a failure too.
 * The only failure is MCPS_ERR_NOMEM. */
mcps_status mcpl_lint(mcpl_report *out, mcpl_linter *linter, const char *path, mcps_str bytes);

/* What a file is checked as. A config of no known client has no dialect. */
typedef struct mcpl_reading {
    bool is_config;
    const struct mcps__dialect *dialect;
    bool is_guess;
} mcpl_reading;

mcps_status mcpl_choose_reading(mcpl_reading *out, const mcpl_linter *linter, const char *path,
                                mcps_str bytes);

#endif
