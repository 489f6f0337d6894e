/* Settings that let a tool run without the user's consent. */
#include "rules/policy/rules.h"

#include "entry/policy.h"
#include "rules/policy/lists.h"

static const mcpl_rule rules[] = {
    {"policy-auto-approval", MCPL_ERROR, "the policy forbids approving calls in advance",
     "With `forbid-auto-approval` in the settings' `policy`, no key may let a server's tools run "
     "without asking, whether it stands in the server's entry or elsewhere in the file.",
     MCPL_POLICY_RULE},
};

static void report(mcpl_run *run, const mcpl_setting *setting)
{
    mcpl_report_on(run, rules, setting,
                   "gives approval in advance, and the policy has `forbid-auto-approval`");
    mcpl_hint(run, "remove it, or make it ask");
}

static void follow(mcpl_run *run, const mcpl_setting *setting, const mcps__grant *grant,
                   mcps_str path)
{
    const mcps_value *value = setting->written;
    mcps_str step;
    bool is_on;

    if (!mcpu_next_word(&path, "/", &step)) {
        mcps_str text =
            mcps__read_boolish(value, &is_on) && is_on ? mcps_cstr("true") : mcps_text(value);

        if (mcpl_matches_any(grant->values, text) && !mcpl_matches_any(grant->own_tools, text))
            report(run, setting);
        return;
    }
    for (size_t i = 0; i < mcps_count(value); i++) {
        mcpl_setting child = mcps__setting_at(setting, i);
        mcps_str key = child.key ? mcps_text(child.key) : mcps_cstr("");

        if (mcps_name_matches(step, key) && !mcpl_matches_any(grant->own_tools, key))
            follow(run, &child, grant, path);
    }
}

static void follow_grants(mcpl_run *run, const mcpl_setting *from, bool is_entry)
{
    for (const mcps__grant *grant = run->dialect->grants; grant && grant->path; grant++)
        if (grant->is_in_entry == is_entry)
            follow(run, from, grant, mcps_cstr(grant->path));
}

static bool is_forbidden(const mcpl_run *run)
{
    return mcpl_policy_says(run->linter, "forbid-auto-approval");
}

static void check_config(mcpl_run *run)
{
    if (is_forbidden(run))
        follow_grants(run, &run->config->root, false);
}

/* Another client's key counts too, since that client may be given the same file. */
static void check_server(mcpl_run *run, const mcpl_setting *entry)
{
    if (!is_forbidden(run))
        return;
    follow_grants(run, entry, true);
    for (size_t i = 0; i < mcps_count(entry->written); i++) {
        mcpl_setting setting = mcps__setting_at(entry, i);
        uint64_t fields = setting.spec ? MCPS__FIELD_BIT(setting.spec->field)
                                       : mcps__fields_named(mcps_text(setting.key));

        if (mcps__approves_in_advance(fields, setting.written))
            report(run, &setting);
        if (fields & MCPS__FIELD_BIT(MCPS_FIELD_TOOL_SETTINGS))
            follow(run, &setting, &(mcps__grant){.values = "approve"},
                   mcps_cstr("*/approval_mode"));
    }
}

const mcpl_family mcpl_approval_rules = {rules, MCPU_COUNT(rules), .check_config = check_config,
                                         .check_server = check_server};
