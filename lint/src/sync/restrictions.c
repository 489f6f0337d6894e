/* Filters, approvals and switches. None is loosened in silence. */
#include "sync/merger.h"

typedef enum asking { ASKS_NEVER, ASKS_BY_DEFAULT, ASKS_FOR_WRITES, ASKS_ALWAYS } asking;

void mcpl_report_lifted(mcpl_converter *target, const mcpl_setting *setting)
{
    mcpl_report_loss(target, MCPL_WARNING, setting,
                     "restricts the server more than the source does, and is lifted");
}

bool mcpl_is_subset(mcpl_merger *m, const mcps_value *part, const mcps_value *whole)
{
    mcps__trie names = mcps__trie_make(&m->doc->allocator);
    bool holds = true;

    for (size_t i = 0; i < mcpl_item_count(whole); i++)
        mcps__trie_set(&names, mcps_text(mcpl_item_at(whole, i)), 0);
    for (size_t i = 0; i < mcpl_item_count(part); i++)
        holds &= mcps__trie_get(&names, mcps_text(mcpl_item_at(part, i))) != MCPU_NOT_FOUND;
    mcps__doc_absorb(m->doc, &names.nodes);
    return holds;
}

static asking asking_of(const mcps_value *approval)
{
    if (mcps__is_false(approval) || mcps__string_is(approval, "prompt"))
        return ASKS_ALWAYS;
    if (mcpu_in(mcps_text(approval), "untrusted writes"))
        return ASKS_FOR_WRITES;
    return !approval || mcps__string_is(approval, "auto") ? ASKS_BY_DEFAULT : ASKS_NEVER;
}

static bool loosens(mcpl_merger *m, mcps_field field, const mcps_value *wanted)
{
    const mcps_value *found = mcpl_found_meaning(m, field);

    if (MCPL_APPROVALS & MCPS__FIELD_BIT(field))
        return asking_of(wanted) < asking_of(found);
    switch (field) {
    case MCPS_FIELD_EXCLUDE:
        return !mcpl_is_subset(m, found, wanted);
    case MCPS_FIELD_APPROVED_TOOLS:
        return !mcpl_is_subset(m, wanted, found);
    case MCPS_FIELD_INCLUDE:
    case MCPS_FIELD_OAUTH_SCOPES:
        return found && (!wanted || !mcpl_is_subset(m, wanted, found));
    case MCPS_FIELD_TLS_VERIFY:
        return mcps__is_false(wanted);
    default:
        return false;
    }
}

/* The target's excluded tools as they are written, and then the source's others. */
static void add_excluded(mcpl_merger *m, const mcps_value *wanted)
{
    const mcps_value *lists[] = {mcpl_found(m, MCPS_FIELD_EXCLUDE), wanted};
    mcpl_named names = mcpl_named_make(m->source);

    for (size_t list = 0; list < MCPU_COUNT(lists); list++)
        for (size_t i = 0; i < mcpl_item_count(lists[list]); i++)
            if (mcps__is_string(mcpl_item_at(lists[list], i)))
                mcpl_named_add(m->source, &names, mcps_text(mcpl_item_at(lists[list], i)), NULL);
    mcpl_change(m, MCPS_FIELD_EXCLUDE, mcpl_named_list(m->source, &names));
}

void mcpl_change_with_care(mcpl_merger *m, mcps_field field, const mcps_value *wanted)
{
    const mcps_server *found = m->found->source;
    bool may_make_up_for_loss =
        m->wanted->loses_filter &&
        (field == MCPS_FIELD_EXCLUDE || (field == MCPS_FIELD_INCLUDE && !wanted));

    if (!found || !loosens(m, field, wanted)) {
        mcpl_change(m, field, wanted);
    } else if (m->keeps_address || may_make_up_for_loss) {
        if (field == MCPS_FIELD_EXCLUDE && !mcpl_is_subset(m, wanted, mcpl_found(m, field)))
            add_excluded(m, wanted);
    } else {
        if (found->fields[field])
            mcpl_report_lifted(m->target, found->fields[field]);
        else
            mcpl_report_loss(m->target, MCPL_WARNING, &found->entry,
                             "gains `%s` from the source, so a check by %s is lifted",
                             mcps__key_for(m->target->to, field, NULL)->name,
                             m->target->to->client);
        mcpl_change(m, field, wanted);
    }
}

bool mcpl_is_meant_on(const mcpl_merger *m)
{
    const mcps__dialect *from = m->source->from;

    return !m->wanted->is_off && !m->keeps_address &&
           (mcpl_source_has_key(m, MCPL_BIT(ENABLED) | MCPL_BIT(DISABLED)) ||
            (from->off_list && !from->projects_key));
}

static void merge_switch(mcpl_merger *m, mcps_field field, const mcps_value *on)
{
    const mcps_value *wanted = m->wanted->fields[field];
    bool flag;

    if (wanted && (!m->found->source || mcps_server_is_enabled(m->found->source))) {
        mcpl_change(m, field, wanted);
    } else if (mcps__read_boolish(mcpl_found(m, field), &flag) && flag != mcps_is_true(on) &&
               mcpl_is_meant_on(m)) {
        mcpl_report_lifted(m->target, m->found->source->fields[field]);
        mcpl_change(m, field, on);
    }
}

/* An exclude list would do nothing beside an include list that only the target has. */
static void report_shadowed_exclude(mcpl_merger *m)
{
    if (!m->target->to->filters.include_wins || !m->wanted->fields[MCPS_FIELD_EXCLUDE] ||
        !m->found->source || !mcpl_found(m, MCPS_FIELD_INCLUDE) || (m->changed & MCPL_BIT(INCLUDE)))
        return;
    m->changed &= ~MCPL_BIT(EXCLUDE);
    m->values[MCPS_FIELD_EXCLUDE] = NULL;
    mcpl_report_loss(m->target, MCPL_WARNING, m->found->source->fields[MCPS_FIELD_INCLUDE],
                     "makes %s ignore an exclude list, so the source's is not carried over; take "
                     "its tools off this list",
                     m->target->to->client);
}

/* The same the other way round: the source's include list takes the place of the target's own. */
static void drop_shadowed_exclude(mcpl_merger *m)
{
    if (!m->target->to->filters.include_wins || !m->values[MCPS_FIELD_INCLUDE] ||
        mcpl_found(m, MCPS_FIELD_INCLUDE) || !mcpl_found(m, MCPS_FIELD_EXCLUDE) ||
        (m->changed & MCPL_BIT(EXCLUDE)))
        return;
    mcpl_change(m, MCPS_FIELD_EXCLUDE, NULL);
    mcpl_report_loss(m->target, MCPL_WARNING, m->found->source->fields[MCPS_FIELD_EXCLUDE],
                     "is removed, as %s ignores it beside the source's include list; tools that "
                     "both name are now exposed",
                     m->target->to->client);
}

/* An approval that only the target has was given to the old command or address. */
static void report_inherited_approvals(mcpl_merger *m)
{
    static const mcps_field fields[] = {MCPS_FIELD_APPROVE_ALL, MCPS_FIELD_APPROVAL_MODE,
                                        MCPS_FIELD_APPROVED_TOOLS};

    for (size_t i = 0; m->changes_transport && i < MCPU_COUNT(fields); i++) {
        const mcps_value *own = mcpl_found(m, fields[i]);

        if (mcps__is_truthy(own) && asking_of(own) == ASKS_NEVER && !m->wanted->fields[fields[i]] &&
            !(m->changed & MCPS__FIELD_BIT(fields[i])))
            mcpl_report_loss(m->target, MCPL_WARNING, m->found->source->fields[fields[i]],
                             "stays, and now approves calls to a server of another transport");
    }
}

void mcpl_settle_restrictions(mcpl_merger *m)
{
    merge_switch(m, MCPS_FIELD_ENABLED, &mcps__true);
    merge_switch(m, MCPS_FIELD_DISABLED, &mcps__false);
    report_shadowed_exclude(m);
    drop_shadowed_exclude(m);
    report_inherited_approvals(m);
}
