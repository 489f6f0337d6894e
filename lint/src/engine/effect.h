/* A finding's wording and severity follow from its effect and its evidence. */
#ifndef MCPL_ENGINE_EFFECT_H
#define MCPL_ENGINE_EFFECT_H

#include "engine/run.h"

/* As mcpl_report_on(), and the message ends with what the client does. */
void mcpl_report_reaction(mcpl_run *run, const mcpl_rule *rule, const mcpl_setting *setting,
                          mcps__reaction reaction, const char *format, ...) MCPU_PRINTF(5, 6);

/* What follows the client's name. */
const char *mcpl_reaction_words(mcps__reaction reaction);

/* These amend the latest finding. */
void mcpl_add_reaction(mcpl_run *run, mcps__reaction reaction);
void mcpl_set_effect(mcpl_run *run, mcps__effect effect);
void mcpl_set_evidence(mcpl_run *run, mcps__evidence evidence);

/* A rule may have lowered a finding to a note, which it then stays. */
mcpl_severity mcpl_severity_of(const mcpl_diagnostic *finding);

static inline mcps__reaction mcpl_plainly(mcps__effect effect)
{
    return (mcps__reaction){effect};
}

#endif
