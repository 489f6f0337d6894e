/* Holds what a server names against the lists, and words the findings. */
#ifndef MCPL_RULES_POLICY_JUDGE_H
#define MCPL_RULES_POLICY_JUDGE_H

#include "engine/run.h"
#include "rules/policy/lists.h"

enum { MCPL_DENIED, MCPL_NOT_ALLOWED, MCPL_UNRESOLVED, MCPL_UNPINNED, MCPL_VERDICT_COUNT };

extern const mcpl_rule mcpl_verdicts[MCPL_VERDICT_COUNT];

typedef struct mcpl_judge {
    mcpl_run *run;
    mcps_doc *arena;
    mcpl_list allow[MCPL_KIND_COUNT];
    mcpl_list deny[MCPL_KIND_COUNT];
    /* This machine's variables can show that something is denied, and never that it is allowed. */
    bool uses_variable_values;
    bool is_in_env_value; /* no message may show a name that is found there */
} mcpl_judge;

/* False without memory, and then there is nothing to dispose of. */
bool mcpl_judge_init(mcpl_judge *judge, mcpl_run *run);
void mcpl_judge_dispose(mcpl_judge *judge);

static inline const mcps_value *mcpl_judged_value(const mcpl_judge *judge,
                                                  const mcpl_setting *setting)
{
    return judge->uses_variable_values ? setting->value : setting->written;
}

/* A text with each variable replaced by its default, or else by `$`. */
typedef struct mcpl_guess {
    mcps_str text;
    size_t first_variable; /* its offset; SIZE_MAX if there is none */
} mcpl_guess;

mcpl_guess mcpl_guess_text(const mcpl_judge *judge, mcps_str text);

/* Something that a server's entry names. */
typedef struct mcpl_mention {
    const mcpl_setting *at;
    mcpl_kind kind;
    mcpl_name name;
    bool has_variable;
    bool may_be_secret;
} mcpl_mention;

/* These four are true if they report it. The second applies the deny list and the allow list. */
bool mcpl_report_if_denied(mcpl_judge *judge, const mcpl_mention *mention);
bool mcpl_judge_mention(mcpl_judge *judge, const mcpl_mention *mention);
bool mcpl_judge_address(mcpl_judge *judge, const mcpl_setting *at, mcps_str text);

/* `kind` is that of the allow list which needs to know, or MCPL_ANY_KIND. `problem`
 * follows the setting's name. */
bool mcpl_report_unresolved(mcpl_judge *judge, const mcpl_setting *at, mcpl_kind kind,
                            const char *problem, const char *hint);

/* launches.c: `args` may be absent. */
void mcpl_judge_command(mcpl_judge *judge, const mcpl_setting *command, const mcpl_setting *args);

#endif
