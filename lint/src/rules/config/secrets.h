/* The judgement of the rule `literal-secret`, for what must not copy one. */
#ifndef MCPL_RULES_CONFIG_SECRETS_H
#define MCPL_RULES_CONFIG_SECRETS_H

#include "engine/run.h"

/* The credential in a setting of a server; empty if it has none, or only a placeholder. */
mcps_str mcpl_literal_secret(mcpl_run *run, const mcpl_setting *setting);

#endif
