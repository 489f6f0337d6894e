/* An entry that can match nothing would deny nothing, so its form is checked too. */
#include "settings/policy_keys.h"

#include "rules/policy/lists.h"
#include "settings/checks.h"

static const char *const forms[MCPL_KIND_COUNT] = {
    "write a host with no scheme or path, as in \"*.example.com\" or \"localhost:8080\"",
    "write a name, as in \"@example/*\", with at most one exact version or a glob for it",
    "write an image, as in \"registry.example.com/team/*\" or \"demo:1.2\"",
    "write a program's name or its path, with no arguments",
};

static void check_entry(mcpl_run *run, const mcps_value *entry, mcpl_kind kind)
{
    mcps_str text = mcps_text(entry);

    mcpl_check_glob(run, entry);
    if (!mcps__is_string(entry) || !text.size)
        return;

    mcpl_name name = mcpl_name_of_kind(run->report->strings, kind, text);
    bool is_only_a_registry =
        kind == MCPL_IMAGES && !mcpu_has_any(text, "/*") && mcpu_has(name.name, ".");
    if (mcpu_starts(text, "!"))
        mcpl_setting_fault(run, entry, "`!` does not negate a glob", "put it under `deny`");
    else if (name.is_unclear || is_only_a_registry || mcpu_has(name.name, " ") ||
             mcpu_has(text, "${"))
        mcpl_setting_fault(run, entry, "this entry can match nothing", forms[kind]);
}

static void check_lists(mcpl_run *run, const mcps_value *lists)
{
    if (!lists || !mcpl_check_keys(run, lists, "a policy's list", "hosts packages images commands"))
        return;
    for (mcpl_kind kind = 0; kind < MCPL_KIND_COUNT; kind++) {
        const mcps__member *list = mcps__find_member(lists, mcps_cstr(mcpl_kind_keys[kind]));

        if (list && mcps__is_nothing(list->value))
            mcpl_setting_fault(run, list->key, "this key has no value",
                               "write `[]` for an empty list, or remove it");
        for (size_t i = 0; list && i < mcpl_item_count(list->value); i++)
            check_entry(run, mcpl_item_at(list->value, i), kind);
    }
}

static void check_switch(mcpl_run *run, const mcps_value *value)
{
    if (value)
        mcpl_expect_kind(run, value, MCPS_BOOLEAN, "`true` or `false`");
}

void mcpl_check_policy(mcpl_run *run, const mcps_value *policy)
{
    if (mcps__is_nothing(policy) ||
        !mcpl_check_keys(run, policy, "a key of a policy",
                         "allow deny require-pinned forbid-auto-approval"))
        return;
    check_lists(run, mcps_get(policy, "allow"));
    check_lists(run, mcps_get(policy, "deny"));
    check_switch(run, mcps_get(policy, "require-pinned"));
    check_switch(run, mcps_get(policy, "forbid-auto-approval"));
}
