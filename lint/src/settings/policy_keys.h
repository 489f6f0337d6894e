/* The check of a `policy` mapping in the settings. */
#ifndef MCPL_SETTINGS_POLICY_KEYS_H
#define MCPL_SETTINGS_POLICY_KEYS_H

#include "engine/run.h"

/* `policy` may be NULL. */
void mcpl_check_policy(mcpl_run *run, const mcps_value *policy);

#endif
