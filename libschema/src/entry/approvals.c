/* Which calls need the user's approval. */
#include "entry/policy.h"

/* Codex's `auto` goes by a tool's annotations, as `writes` does. */
static mcps__approval approval_of_mode(const mcps_value *mode)
{
    if (mcps__string_is(mode, "approve"))
        return MCPS__APPROVAL_NEVER;
    return mcpu_in(mcps_text(mode), "writes auto") ? MCPS__APPROVAL_FOR_WRITES
                                                   : MCPS__APPROVAL_ALWAYS;
}

static void ask_always(mcps_tool_policy *policy, const mcps_value *setting)
{
    mcps__report_setting(policy, setting, false, "is not understood, so every call needs approval");
    policy->approval = MCPS__APPROVAL_ALWAYS;
    mcps__name_list_dispose(&policy->approved);
    policy->approved = mcps__name_list_make(policy->arena, false);
}

static bool read_switch(const mcps_value *value, bool *out)
{
    *out = mcpu_is(mcps_text(value), "1");
    return mcpu_in(mcps_text(value), "0 1") || mcps__read_boolish(value, out);
}

bool mcps__approves_in_advance(uint64_t fields, const mcps_value *value)
{
    bool is_on = false;
    bool is_switch = read_switch(value, &is_on);

    return ((fields & MCPS__FIELD_BIT(MCPS_FIELD_APPROVE_ALL)) && is_switch && is_on) ||
           ((fields & MCPS__FIELD_BIT(MCPS_FIELD_APPROVED_TOOLS)) &&
            (is_switch ? is_on : mcps__is_truthy(value))) ||
           ((fields & MCPS__FIELD_BIT(MCPS_FIELD_TRUST)) && mcps__says(value, "full")) ||
           ((fields & MCPS__FIELD_BIT(MCPS_FIELD_APPROVAL_MODE)) &&
            approval_of_mode(value) == MCPS__APPROVAL_NEVER);
}

/* `trust` is a word to some clients and a boolean to others. Where a client has no such key it can
 * only restrict, so both are honoured there. */
static void read_trust(mcps_tool_policy *policy)
{
    const mcps_value *trust = mcps_get(mcps_server_entry(policy->server), "trust");
    bool takes_words = !mcps__key_for(policy->dialect, MCPS_FIELD_APPROVE_ALL, NULL);
    bool takes_booleans = !mcps__key_for(policy->dialect, MCPS_FIELD_TRUST, NULL);
    bool is_trusted;

    if (mcps__is_nothing(trust) || (takes_words && mcps_trust_of(trust) == MCPS_TRUST_FULL))
        return;
    if (takes_booleans && read_switch(trust, &is_trusted)) {
        if (!is_trusted)
            policy->approval = MCPS__APPROVAL_ALWAYS;
        return;
    }
    policy->trust = MCPS_TRUST_UNTRUSTED;
    if (takes_words && mcps__says(trust, "untrusted"))
        return;
    if (takes_booleans)
        ask_always(policy, trust);
    else
        mcps__report_setting(policy, trust, false,
                             "is neither `full` nor `untrusted`, so the server is untrusted");
}

void mcps__read_approvals(mcps_tool_policy *policy)
{
    const mcps_value *approved = mcps_server_get(policy->server, MCPS_FIELD_APPROVED_TOOLS);
    const mcps_value *mode = mcps_server_get(policy->server, MCPS_FIELD_APPROVAL_MODE);
    const mcps_value *tools = mcps_server_get(policy->server, MCPS_FIELD_TOOL_SETTINGS);

    policy->trust = MCPS_TRUST_FULL;
    policy->approved = mcps__name_list_make(policy->arena, false);
    if (mcps__is_array(approved)) {
        mcps__name_list_add_setting(&policy->approved, approved);
        policy->approval = MCPS__APPROVAL_ALWAYS;
    } else if (!mcps__is_nothing(approved)) {
        ask_always(policy, approved);
    }
    if (mode)
        policy->approval = approval_of_mode(mode);
    if (mode && policy->approval == MCPS__APPROVAL_ALWAYS && !mcps__string_is(mode, "prompt"))
        ask_always(policy, mode);
    if (mcps__is_object(tools))
        policy->tool_settings = tools;
    else if (tools)
        ask_always(policy, tools);
    read_trust(policy);
}

static mcps__approval approval_for(const mcps_tool_policy *policy, mcps_str tool)
{
    const mcps_value *permission = mcps__root_rule_for(policy, &policy->permissions, tool);
    const mcps__member *own = mcps__find_member(policy->tool_settings, tool);

    if ((permission && !mcps__says(permission, "allow")) || (own && !mcps__is_object(own->value)))
        return MCPS__APPROVAL_ALWAYS;
    if (own && mcps_get(own->value, "approval_mode"))
        return approval_of_mode(mcps_get(own->value, "approval_mode"));
    return mcps__name_list_has(&policy->approved, tool) ? MCPS__APPROVAL_NEVER : policy->approval;
}

bool mcps_tool_policy_needs_approval(const mcps_tool_policy *policy, mcps_str tool, bool read_only)
{
    mcps__approval approval = approval_for(policy, tool);

    return approval == MCPS__APPROVAL_ALWAYS ||
           (approval == MCPS__APPROVAL_FOR_WRITES && !read_only) ||
           mcps_needs_approval(policy->trust, read_only);
}

mcps_trust mcps_tool_policy_trust(const mcps_tool_policy *policy)
{
    return policy->trust;
}
