/* Which fields of a server change. One that the source lacks goes only if the source's client has a
 * key for it: otherwise it is the target's own. */
#include "secrets/credential.h"
#include "sync/merger.h"

#define BIT(field) MCPS__FIELD_BIT(MCPS_FIELD_##field)

static const uint64_t approvals = BIT(TRUST) | BIT(APPROVE_ALL) | BIT(APPROVAL_MODE);
static const uint64_t sets = BIT(INCLUDE) | BIT(EXCLUDE) | BIT(APPROVED_TOOLS) | BIT(OAUTH_SCOPES);
static const uint64_t address = BIT(COMMAND) | BIT(ARGS) | BIT(URL);

/* With those three, all that the converter writes and that is compared as a whole. */
static const uint64_t plain = BIT(CWD) | BIT(ENV_FILE) | BIT(DESCRIPTION) | BIT(LAZY) |
                              BIT(PARALLEL_CALLS) | BIT(HEADERS_HELPER) | BIT(TIMEOUT) |
                              BIT(CONNECT_TIMEOUT) | BIT(AUTH) | BIT(OAUTH_CLIENT_ID) |
                              BIT(OAUTH_CLIENT_SECRET) | BIT(OAUTH_PORT) | BIT(OAUTH_REDIRECT_URI) |
                              BIT(TLS_VERIFY) | BIT(CA_BUNDLE);

void mcpl_change(mcpl_merger *m, mcps_field field, const mcps_value *value)
{
    m->changed |= MCPS__FIELD_BIT(field);
    m->values[field] = value;
}

const mcps_value *mcpl_found(const mcpl_merger *m, mcps_field field)
{
    const mcpl_setting *setting = m->found->source ? m->found->source->fields[field] : NULL;

    if (!setting || !(setting->spec->flags & MCPS__KEY_WITH_ARGS))
        return setting ? setting->written : NULL;
    /* The model has split this list. */
    return field == MCPS_FIELD_COMMAND ? mcps_get(setting->parent->written, setting->spec->name)
                                       : NULL;
}

void mcpl_report_withheld(mcpl_merger *m, const mcps_value *secret, const mcps_value *own,
                          const char *instead)
{
    if (mcps_equal(secret, own))
        return;

    bool is_reference = own && (!mcps__is_string(own) || mcps__has_variable(mcps_text(own)));
    mcpl_report_secret(m->source, secret, is_reference ? MCPL_NOTE : MCPL_WARNING,
                       is_reference ? "the target keeps its reference"
                       : own        ? "the target keeps another value"
                                    : instead);
}

void mcpl_report_lifted(mcpl_merger *m, const mcpl_setting *setting)
{
    mcpl_report_loss(m->target, MCPL_WARNING, setting,
                     "restricts the server more than the source does, and is lifted");
}

static bool is_subset(mcpl_merger *m, const mcps_value *part, const mcps_value *whole)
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

/* NULL for a value that says the same as no key does. */
static const mcps_value *unless_default(mcps_field field, const mcps_value *value)
{
    bool is_default = field == MCPS_FIELD_TLS_VERIFY       ? mcps_is_true(value)
                      : field == MCPS_FIELD_TRUST          ? mcps__string_is(value, "full")
                      : field == MCPS_FIELD_APPROVED_TOOLS ? mcps_count(value) == 0
                                                           : mcps__is_false(value);

    return is_default ? NULL : value;
}

static bool means_the_same(mcpl_merger *m, mcps_field field, const mcps_value *wanted)
{
    const mcps_value *found = unless_default(field, m->found->fields[field]);

    wanted = unless_default(field, wanted);
    /* Without a draft only the text can tell. */
    if (m->found->left_out)
        found = unless_default(field, mcpl_found(m, field));
    if (!found || !wanted)
        return found == wanted;
    if (sets & MCPS__FIELD_BIT(field))
        return is_subset(m, found, wanted) && is_subset(m, wanted, found);
    return mcps_equal(found, wanted);
}

static bool source_has_key(const mcpl_merger *m, uint64_t fields)
{
    for (int field = 1; field < MCPS__FIELD_COUNT; field++) {
        const mcps__key *key = fields & MCPS__FIELD_BIT(field)
                                   ? mcps__key_for(m->source->from, (mcps_field)field, NULL)
                                   : NULL;

        if (key && mcpl_key_applies(key, m->wanted->transport) &&
            (m->wanted->source->fields[field] ||
             !(key->flags & (MCPS__KEY_UNCONFIRMED | MCPS__KEY_IGNORED))))
            return true;
    }
    return false;
}

/* For a field that the source's draft lacks. What could not be carried is no sign that it should
 * go. */
static bool source_rules_out(const mcpl_merger *m, mcps_field field)
{
    uint64_t bit = MCPS__FIELD_BIT(field);
    const mcps_value *own = mcps_server_get(m->wanted->source, field);
    bool is_every_tool = m->source->from->filters.star_is_every_tool &&
                         field == MCPS_FIELD_INCLUDE && mcps__string_is(mcps_at(own, 0), "*");

    if (bit & address)
        return true;
    if (mcps__is_truthy(own) && !is_every_tool)
        return false;
    /* The other clients log in without being told to. */
    if (field == MCPS_FIELD_AUTH && !m->source->from->launch.logs_in_only_if_told)
        return false;
    return source_has_key(m, bit & approvals ? approvals : bit);
}

static size_t strictness(const mcps_value *approval)
{
    if (mcps__is_false(approval) || mcps__string_is(approval, "prompt"))
        return 3;
    if (mcpu_in(mcps_text(approval), "untrusted writes"))
        return 2;
    return !approval || mcps__string_is(approval, "auto");
}

static bool loosens(mcpl_merger *m, mcps_field field, const mcps_value *wanted)
{
    const mcps_value *found = m->found->left_out ? mcpl_found(m, field) : m->found->fields[field];

    if (!found)
        return false;
    if (field == MCPS_FIELD_EXCLUDE)
        return !is_subset(m, found, wanted);
    if (sets & MCPS__FIELD_BIT(field))
        return wanted ? !is_subset(m, wanted, found) : field != MCPS_FIELD_APPROVED_TOOLS;
    return (approvals & MCPS__FIELD_BIT(field)) && strictness(wanted) < strictness(found);
}

static mcps_str option_of(const mcps_value *argument)
{
    mcps_str text = mcps_text(argument);

    return mcpu_slice(text, 0, mcpu_find_any(text, "=:") + 1);
}

/* The target's own argument for a secret one: it is as far from the list's start or end, and is
 * the same, has the same `NAME=`, or follows the same word. */
static const mcps_value *counterpart(const mcps_value *wanted, size_t index,
                                     const mcps_value *found)
{
    const size_t places[] = {index, index + mcps_count(found) - wanted->size};
    mcps_str option = option_of(wanted->items[index]);

    for (size_t pass = 0; pass < 2 && mcps__is_array(found); pass++) {
        for (size_t i = 0; i < MCPU_COUNT(places); i++) {
            const mcps_value *own = mcps_at(found, places[i]);
            bool follows = index &&
                           mcps_equal(wanted->items[index - 1], mcps_at(found, places[i] - 1)) &&
                           !mcpu_starts(mcps_text(own), "-");
            bool is_alike = (option.size && mcpu_same(option, option_of(own))) || follows;

            if (own && (pass ? is_alike : mcps_equal(own, wanted->items[index])))
                return own;
        }
    }
    return NULL;
}

/* The list with the target's own items in place of secrets; NULL if it lacks one. */
static const mcps_value *without_secrets(mcpl_merger *m, const mcps_value *list,
                                         const mcps_value *found)
{
    mcps__rebuild rebuild = {m->doc, list};

    for (size_t i = 0; i < list->size; i++) {
        if (!mcpl_is_secret(m->source, list->items[i]))
            continue;

        const mcps_value *own = counterpart(list, i, found);
        mcpl_report_withheld(m, list->items[i], own, "the server is not synced");
        if (!own)
            return NULL;
        mcps__rebuild_set(&rebuild, i, own);
    }
    return mcps__rebuild_finish(&rebuild);
}

static bool merge_field(mcpl_merger *m, mcps_field field)
{
    const mcps_value *wanted = m->wanted->fields[field];
    const mcps_value *found = mcpl_found(m, field);
    bool is_needed = (address & MCPS__FIELD_BIT(field)) != 0;

    if (mcpl_is_secret(m->source, wanted)) {
        found = mcps__is_string(found) && !(is_needed && m->changes_transport) ? found : NULL;
        mcpl_report_withheld(m, wanted, found,
                             is_needed ? "the server is not synced" : "the key is left out");
        return found || !is_needed;
    }
    if (mcps__is_array(wanted) && !(wanted = without_secrets(m, wanted, found)))
        return false;
    if (m->found->source && !(is_needed && m->changes_transport) &&
        (means_the_same(m, field, wanted) || mcps_equal(found, wanted)))
        return true;
    if (!wanted && (!found || !source_rules_out(m, field)))
        return true;
    if (found && loosens(m, field, wanted))
        mcpl_report_lifted(m, m->found->source->fields[field]);
    mcpl_change(m, field, wanted);
    return true;
}

/* A client that finds out for itself what a server speaks agrees with either word. */
static void merge_transport(mcpl_merger *m)
{
    const mcps_server *found = m->found->source;
    const mcps__key *key = mcps__key_for(m->target->to, MCPS_FIELD_TRANSPORT, NULL);
    unsigned fitting = 1U << m->wanted->transport | mcps_server_transports(m->wanted->source);
    bool lacks_word =
        key && (key->flags & MCPS__KEY_REQUIRED) && !mcpl_found(m, MCPS_FIELD_TRANSPORT);

    m->changes_transport = !found || !(mcps_server_transports(found) & fitting);
    if (m->changes_transport || lacks_word)
        mcpl_change(m, MCPS_FIELD_TRANSPORT, m->wanted->fields[MCPS_FIELD_TRANSPORT]);
}

bool mcpl_is_meant_on(const mcpl_merger *m)
{
    const mcps__dialect *from = m->source->from;

    return !m->wanted->is_off && (source_has_key(m, BIT(ENABLED) | BIT(DISABLED)) ||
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
        mcpl_report_lifted(m, m->found->source->fields[field]);
        mcpl_change(m, field, on);
    }
}

/* An exclude list would do nothing beside an include list that only the target has. */
static void report_shadowed_exclude(mcpl_merger *m)
{
    if (!m->target->to->filters.include_wins || !m->wanted->fields[MCPS_FIELD_EXCLUDE] ||
        !m->found->source || !mcpl_found(m, MCPS_FIELD_INCLUDE) || (m->changed & BIT(INCLUDE)))
        return;
    m->changed &= ~BIT(EXCLUDE);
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
        (m->changed & BIT(EXCLUDE)))
        return;
    mcpl_change(m, MCPS_FIELD_EXCLUDE, NULL);
    mcpl_report_loss(m->target, MCPL_WARNING, m->found->source->fields[MCPS_FIELD_EXCLUDE],
                     "is removed, as %s ignores it beside the source's include list; tools that "
                     "both name are now exposed",
                     m->target->to->client);
}

bool mcpl_merge_fields(mcpl_merger *m)
{
    merge_transport(m);
    for (int field = 1; field < MCPS__FIELD_COUNT; field++)
        if (((address | sets | approvals | plain) & MCPS__FIELD_BIT(field)) &&
            !merge_field(m, (mcps_field)field))
            return false;
    merge_switch(m, MCPS_FIELD_ENABLED, &mcps__true);
    merge_switch(m, MCPS_FIELD_DISABLED, &mcps__false);
    report_shadowed_exclude(m);
    drop_shadowed_exclude(m);
    mcpl_merge_names(m);
    return true;
}
