/* What the checks of a settings file share. Each fault is a `bad-settings` finding. */
#ifndef MCPL_SETTINGS_CHECKS_H
#define MCPL_SETTINGS_CHECKS_H

#include "engine/run.h"

typedef void mcpl_setting_check(mcpl_run *run, const mcps_value *value);

void mcpl_setting_fault(mcpl_run *run, const mcps_value *at, const char *message, const char *hint);
void mcpl_report_unknown_word(mcpl_run *run, const mcps_value *word, const char *what,
                              mcps_str nearest, const char *otherwise);

/* These three are false after a fault. `choices` and `keys` are separated by spaces. */
bool mcpl_expect_kind(mcpl_run *run, const mcps_value *value, mcps_kind kind, const char *wanted);
bool mcpl_check_word(mcpl_run *run, const mcps_value *word, const char *what, const char *choices);
bool mcpl_check_keys(mcpl_run *run, const mcps_value *mapping, const char *what, const char *keys);

/* NULL if there is none. */
const mcps__dialect *mcpl_dialect_named(mcps_str name);

void mcpl_check_path(mcpl_run *run, const mcps_value *path);
void mcpl_check_glob(mcpl_run *run, const mcps_value *glob);
void mcpl_check_each(mcpl_run *run, const mcps_value *list, mcpl_setting_check *check);

#endif
