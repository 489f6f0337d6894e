/* The rules that hold a config to the `policy` of its settings. */
#ifndef MCPL_RULES_POLICY_RULES_H
#define MCPL_RULES_POLICY_RULES_H

#include "engine/run.h"

/* The last members of each such rule. */
#define MCPL_POLICY_RULE .effect = MCPS__UNSAFE, .is_binding = true, .security_severity = "7.0"

extern const mcpl_family mcpl_policy_rules, mcpl_approval_rules;

/* For a config whose servers could not be read. */
void mcpl_check_unread_config(mcpl_run *run);

#endif
