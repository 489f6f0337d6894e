#include "engine/effect.h"

static const struct {
    const char *name;
    const char *words;
    mcpl_severity least;
    mcpl_severity most;
} effects[] = {
    [MCPS__UNSTATED] = {NULL, "", MCPL_NOTE, MCPL_ERROR},
    [MCPS__HARMLESS] = {"none", "takes it as it is", MCPL_NOTE, MCPL_NOTE},
    [MCPS__UNSAFE] = {"unsafe", "takes it as it is", MCPL_WARNING, MCPL_WARNING},
    [MCPS__VALUE_CHANGED] = {"value-changed", "passes it on as written", MCPL_WARNING, MCPL_ERROR},
    [MCPS__SETTING_IGNORED] = {"setting-ignored", "ignores it", MCPL_WARNING, MCPL_ERROR},
    [MCPS__SERVER_LOST] = {"server-lost", "fails to start or reach the server", MCPL_ERROR,
                           MCPL_ERROR},
    [MCPS__FILE_REFUSED] = {"file-refused", "refuses the whole file", MCPL_ERROR, MCPL_ERROR},
};

const char *mcpl_effect_name(const mcpl_diagnostic *finding)
{
    return effects[finding->effect].name;
}

const char *mcpl_evidence_name(const mcpl_diagnostic *finding)
{
    static const char *const names[] = {"documented", "observed", "reported", "unconfirmed"};

    return finding->effect ? names[finding->evidence] : NULL;
}

void mcpl_set_effect(mcpl_run *run, mcps__effect effect)
{
    if (mcpl_latest(run))
        mcpl_latest(run)->effect = effect;
}

void mcpl_set_evidence(mcpl_run *run, mcps__evidence evidence)
{
    if (mcpl_latest(run))
        mcpl_latest(run)->evidence = evidence;
}

const char *mcpl_reaction_words(mcps__reaction reaction)
{
    return reaction.words ? reaction.words : effects[reaction.effect].words;
}

void mcpl_add_reaction(mcpl_run *run, mcps__reaction reaction)
{
    mcpl_diagnostic *finding = mcpl_latest(run);

    if (!finding)
        return;
    finding->effect = reaction.effect;
    finding->message = mcpl_format(run, "%s; %s %s", finding->message,
                                   reaction.only_in ? reaction.only_in : run->client,
                                   mcpl_reaction_words(reaction));
    if (reaction.only_in)
        finding->severity = MCPL_NOTE;
}

void mcpl_report_reaction(mcpl_run *run, const mcpl_rule *rule, const mcpl_setting *setting,
                          mcps__reaction reaction, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    mcpl_report_on(run, rule, setting, "%s", mcpl_vformat(run, format, args));
    va_end(args);
    mcpl_add_reaction(run, reaction);
}

mcpl_severity mcpl_severity_of(const mcpl_diagnostic *finding)
{
    mcpl_severity severity = finding->severity;
    /* A refused file takes the other servers with it, and a secret is one wherever it stands. */
    bool always_matters = finding->effect == MCPS__FILE_REFUSED || finding->effect == MCPS__UNSAFE;

    if (finding->rule->is_binding)
        return finding->rule->severity;
    if (severity == MCPL_NOTE || finding->evidence == MCPS__UNCONFIRMED ||
        (finding->is_dormant && !always_matters))
        return MCPL_NOTE;
    severity =
        severity < effects[finding->effect].least ? effects[finding->effect].least : severity;
    return severity > effects[finding->effect].most ? effects[finding->effect].most : severity;
}
