/* What makes a finding the same one after its file has been edited or reformatted. Baselines store
 * these hashes, so what goes into them must not change. */
#ifndef MCPL_ENGINE_IDENTITY_H
#define MCPL_ENGINE_IDENTITY_H

#include "engine/run.h"

enum { MCPL_IDENTITY_SIZE = 32 + 1 };

/* For `value_hash`. Each is NULL unless the linter hashes values. */

/* NULL too for a server's entry and for what holds it, which change with every edit. */
const char *mcpl_hash_setting(mcpl_run *run, const mcpl_setting *setting);
const char *mcpl_hash_scalar(mcpl_run *run, const mcps_value *value);

/* Of a text that does not parse, without its white space. */
const char *mcpl_hash_text(mcpl_run *run, mcps_str bytes);

/* Makes a rule's findings, from index `first` on, new ones whenever `value` changes too. */
void mcpl_tie_findings(mcpl_run *run, size_t first, const mcpl_rule *rule, const mcps_value *value);

/* Hashes the rule and the place, which has no line and no index of a list, and `value_hash` if
 * that is not NULL. The message stays out, since a later release may reword it. */
mcps_status mcpl_identify(char out[MCPL_IDENTITY_SIZE], const mcpl_diagnostic *finding,
                          const char *value_hash, const mcps_allocator *allocator);

#endif
