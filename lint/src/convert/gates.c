/* Whether a server runs at all, and which calls need approval. */
#include "convert/converter.h"

/* Text that is no boolean, such as a variable, may well mean off. */
static bool may_be_off(mcpl_converter *cv, mcps_field field)
{
    const mcpl_setting *setting = mcpl_take(cv, field);
    bool flag;

    if (!setting || mcps__read_boolish(setting->written, &flag) ||
        mcpu_is(mcps_text(setting->written), field == MCPS_FIELD_ENABLED ? "1" : "0"))
        return false;
    mcpl_report_loss(cv, MCPL_WARNING, setting, "is not a boolean, so the server is switched off");
    return true;
}

static bool set_switch(mcpl_converter *cv, mcps_field field, const mcps_value *value)
{
    const mcps__key *key = mcpl_target(cv, field);

    if (!key || (key->flags & MCPS__KEY_UNCONFIRMED))
        return false;
    cv->server.fields[field] = value;
    return true;
}

static void convert_switch(mcpl_converter *cv)
{
    bool is_off = may_be_off(cv, MCPS_FIELD_ENABLED);

    is_off |= may_be_off(cv, MCPS_FIELD_DISABLED);
    cv->server.is_off = is_off || !mcps_server_is_enabled(cv->server.source);
    if (!cv->server.is_off || set_switch(cv, MCPS_FIELD_ENABLED, &mcps__false) ||
        set_switch(cv, MCPS_FIELD_DISABLED, &mcps__true))
        return;
    /* A client with projects reads its list only inside one of them. */
    cv->server.is_listed_off = cv->to->off_list && !cv->to->projects_key;
    if (!cv->server.is_listed_off)
        mcpl_leave_out(cv, "it is switched off, and this file of %s has no sure way to say so",
                       cv->to->client);
}

/* Which calls the user is asked about, from most to fewest. */
typedef enum asking { ASKS_ALWAYS, ASKS_FOR_WRITES, ASKS_AS_IT_SEES_FIT, ASKS_NEVER } asking;

static const char *const modes[] = {"prompt", "writes", "auto", "approve"};

/* For a tool that has no setting of its own. */
static asking asking_of(const mcps_tool_policy *policy)
{
    if (policy->approval == MCPS__APPROVAL_ALWAYS)
        return ASKS_ALWAYS;
    if (policy->trust == MCPS_TRUST_UNTRUSTED)
        return ASKS_FOR_WRITES;
    if (policy->approval == MCPS__APPROVAL_NEVER)
        return ASKS_NEVER;
    return mcps__string_is(mcps_server_get(policy->server, MCPS_FIELD_APPROVAL_MODE), "auto")
               ? ASKS_AS_IT_SEES_FIT
               : ASKS_FOR_WRITES;
}

/* No other client has settings for single tools, so the strictest of them counts for all. */
static asking strictest_asking(const mcpl_converter *cv)
{
    const mcps_value *tools = mcps_server_get(cv->server.source, MCPS_FIELD_TOOL_SETTINGS);
    asking asks = asking_of(cv->server.policy);

    for (size_t i = 0; cv->from != cv->to && i < mcps_count(tools); i++)
        for (asking own = ASKS_ALWAYS; own < asks; own++)
            if (mcps__string_is(mcps_get(mcps_at(tools, i), "approval_mode"), modes[own]))
                asks = own;
    return asks;
}

static void carry_approval(mcpl_converter *cv, const mcpl_setting *setting)
{
    asking asks = strictest_asking(cv);
    bool never = asks == ASKS_NEVER;
    mcps__ref *fields = cv->server.fields;

    if (mcpl_target(cv, MCPS_FIELD_APPROVAL_MODE)) {
        fields[MCPS_FIELD_APPROVAL_MODE] = mcps__new_literal(cv->doc, modes[asks]);
    } else if (mcpl_target(cv, MCPS_FIELD_APPROVE_ALL)) {
        fields[MCPS_FIELD_APPROVE_ALL] = never ? &mcps__true : &mcps__false;
        if (!never && asks != ASKS_ALWAYS)
            mcpl_report_loss(cv, MCPL_NOTE, setting,
                             "is stricter in %s, which asks before every call", cv->to->client);
    } else if (mcpl_target(cv, MCPS_FIELD_TRUST)) {
        fields[MCPS_FIELD_TRUST] = mcps__new_literal(cv->doc, never ? "full" : "untrusted");
        if (!never && asks != ASKS_FOR_WRITES)
            mcpl_report_loss(
                cv, asks == ASKS_ALWAYS ? MCPL_WARNING : MCPL_NOTE, setting,
                "becomes `untrusted`; tools that claim to be read-only are exposed without "
                "approval");
    } else if (asks <= ASKS_FOR_WRITES) {
        mcpl_report_loss(cv, MCPL_WARNING, setting,
                         "is dropped: every tool is now exposed to whatever %s approves by itself",
                         cv->to->client);
    } else {
        mcpl_report_loss(cv, MCPL_NOTE, setting, "is dropped: %s decides elsewhere when to ask",
                         cv->to->client);
    }
    /* It is the default in one client, and so may have been written without much thought. */
    if (never && setting == mcpl_source(cv, MCPS_FIELD_TRUST) &&
        (fields[MCPS_FIELD_APPROVAL_MODE] || fields[MCPS_FIELD_APPROVE_ALL]))
        mcpl_report_loss(cv, MCPL_NOTE, setting, "is kept, so %s will not ask before a call either",
                         cv->to->client);
}

/* It approves nothing, which is not the same as having no list. */
static void carry_empty_list(mcpl_converter *cv)
{
    const mcpl_setting *setting = mcpl_take(cv, MCPS_FIELD_APPROVED_TOOLS);

    if (mcpl_target(cv, MCPS_FIELD_APPROVED_TOOLS))
        cv->server.fields[MCPS_FIELD_APPROVED_TOOLS] = mcps__new_array(cv->doc, NULL, 0);
    else
        mcpl_report_loss(cv, MCPL_NOTE, setting, "is dropped: %s decides elsewhere when to ask",
                         cv->to->client);
}

void mcpl_convert_gates(mcpl_converter *cv)
{
    static const mcps_field approvals[] = {MCPS_FIELD_TRUST, MCPS_FIELD_APPROVE_ALL,
                                           MCPS_FIELD_APPROVAL_MODE};
    const mcpl_setting *approved = mcpl_source(cv, MCPS_FIELD_APPROVED_TOOLS);
    const mcpl_setting trust = mcps__setting_get(&cv->server.source->entry, "trust");
    const mcpl_setting *setting = NULL;
    bool target_asks = false;

    convert_switch(cv);
    for (size_t i = 0; i < MCPU_COUNT(approvals); i++) {
        setting = setting ? setting : mcpl_take(cv, approvals[i]);
        target_asks |= mcpl_target(cv, approvals[i]) != NULL;
    }
    /* A list of approved tools also says that the others need approval. */
    if (!setting && approved && target_asks)
        setting = approved;
    if (approved && mcps__is_array(approved->written) && approved->written->size == 0 && !setting)
        carry_empty_list(cv);
    /* What is left is a `trust` that the source's own client does not read. */
    if (!setting && !approved && asking_of(cv->server.policy) != ASKS_NEVER) {
        setting = trust.written ? &trust : &cv->server.source->entry;
        cv->server.foreign_trust = trust.key;
    }
    if (setting)
        carry_approval(cv, setting);
}
