/* Comments that say `mcp-lint: disable=RULE[,RULE]`. */
#ifndef MCPL_SETTINGS_DIRECTIVES_H
#define MCPL_SETTINGS_DIRECTIVES_H

#include "engine/linter.h"

/* Notes what the comments of the report's file silence, and adds a finding for each one that is
 * faulty or silences nothing. */
mcps_status mcpl_read_directives(mcpu_buf *silences, mcpl_report *report, mcpl_linter *linter,
                                 mcps_str bytes);

bool mcpl_is_silenced(const mcpu_buf *silences, const mcpl_diagnostic *finding);

#endif
