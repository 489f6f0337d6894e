/* Linting dumps, as the rest of the linter sees it. */
#ifndef MCPL_DUMP_DUMP_LINT_H
#define MCPL_DUMP_DUMP_LINT_H

#include "run.h"

mcps_status mcpl_lint_dump(mcpl_run *run, mcps_str bytes);

/* NULL past the last. */
const mcpl_rule *mcpl_dump_rule_at(size_t index);

void mcpl_dump_linter_free(struct mcpl_dump_linter *dumps);

#endif
