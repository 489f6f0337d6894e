/* The rules for a local server's command line. Any argument may be a secret, so a message shows
 * only words from the launchers' table. */
#ifndef MCPL_RULES_LAUNCH_RULES_H
#define MCPL_RULES_LAUNCH_RULES_H

#include "rules/config/rules.h"

extern const mcpl_family mcpl_stdio_rules, mcpl_usage_rules, mcpl_passing_rules, mcpl_shell_rules,
    mcpl_bridge_rules, mcpl_danger_rules, mcpl_pin_rules;

/* The command, or the item of a list, that a word lies in. */
mcpl_setting mcpl_setting_of(const mcpl_run *run, mcps__word word);

/* As mcpl_report_on(), on a word. */
void mcpl_report_word(mcpl_run *run, const mcpl_rule *rule, mcps__word word, const char *format,
                      ...) MCPU_PRINTF(4, 5);

/* The launcher and its subcommand, as in `docker run`. */
const char *mcpl_launch_name(mcpl_run *run, const mcps__launch *launch);

/* Fixes the latest finding by putting an option after the launcher's subcommand. */
void mcpl_fix_add_option(mcpl_run *run, const mcps__launch *launch, const char *option);

/* Fixes it by removing an option that is a whole argument. */
void mcpl_fix_remove_option(mcpl_run *run, mcps__word option);

/* True if a launcher's own words hold a variable that a shell may split, or several words in one.
 * What options it really gets is then not known. */
bool mcpl_has_unclear_options(const mcps__launch *launch);

/* pins.c: finds the first thing that a launcher runs with no exact version; what to call it; and
 * the latest finding's hint for it. Where `is_strict`, further packages and variables count too. */
bool mcpl_find_unpinned(mcps_package *out, const mcps__launch *launch, bool is_strict);
const char *mcpl_fetched_noun(const mcps__launch *launch, const mcps_package *package);
void mcpl_hint_pin(mcpl_run *run, const mcps__launch *launch, const mcps_package *package);

#endif
