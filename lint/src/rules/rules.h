/* The families of rules, and the little that they share. */
#ifndef MCPL_RULES_RULES_H
#define MCPL_RULES_RULES_H

#include "base/unicode.h"
#include "run.h"

extern const mcpl_family mcpl_file_rules, mcpl_layout_rules, mcpl_key_rules, mcpl_value_rules,
    mcpl_command_rules, mcpl_url_rules, mcpl_http_rules, mcpl_filter_rules, mcpl_variable_rules,
    mcpl_text_rules, mcpl_secret_rules, mcpl_machine_rules;

/* file.c */
void mcpl_report_read_failure(mcpl_run *run, mcps_status status, const mcps_error *error);
void mcpl_report_unreadable_env(mcpl_run *run, const mcps_error *error);
void mcpl_report_not_checked(mcpl_run *run, const char *owner);
void mcpl_check_encoding(mcpl_run *run);
void mcpl_report_bad_tool(mcpl_run *run, mcps_status status, const mcps_error *error);

/* layout.c: true for a mapping among the servers that is reported as not being one. */
bool mcpl_is_misplaced_entry(const mcpl_run *run, const mcpl_setting *entry);

/* keys.c: `reason` goes on from "has no effect". */
void mcpl_report_no_effect(mcpl_run *run, const mcpl_setting *setting, const char *reason);

/* values.c: both take the effect and the example from the setting's key. */
void mcpl_report_wrong_type(mcpl_run *run, const mcpl_setting *setting, const char *wanted);
void mcpl_report_wrong_value(mcpl_run *run, const mcpl_setting *setting, const char *problem);

/* values.c: reports a list's item or a mapping's value that is not a string. */
bool mcpl_require_string(mcpl_run *run, const mcpl_setting *item);

/* command.c: true if a shell, here or in a container, or a proxy will expand the arguments again.
 */
bool mcpl_expands_own_arguments(const mcps_server *server);

#endif
