/* Which fields of a server change. One that the source lacks goes only if the source's client has a
 * key for it: otherwise it is the target's own. */
#include "sync/merger.h"
#include "util/suggest.h"
#include "util/url.h"

static const uint64_t address = MCPL_BIT(COMMAND) | MCPL_BIT(ARGS) | MCPL_BIT(URL);
static const uint64_t registration = MCPL_BIT(OAUTH_CLIENT_ID) | MCPL_BIT(OAUTH_CLIENT_SECRET) |
                                     MCPL_BIT(OAUTH_PORT) | MCPL_BIT(OAUTH_REDIRECT_URI);

/* The other fields that the converter writes, but for switches, variables and headers. */
static const uint64_t plain = MCPL_BIT(CWD) | MCPL_BIT(ENV_FILE) | MCPL_BIT(DESCRIPTION) |
                              MCPL_BIT(LAZY) | MCPL_BIT(PARALLEL_CALLS) | MCPL_BIT(HEADERS_HELPER) |
                              MCPL_BIT(TIMEOUT) | MCPL_BIT(CONNECT_TIMEOUT) | MCPL_BIT(AUTH) |
                              MCPL_BIT(TLS_VERIFY) | MCPL_BIT(CA_BUNDLE);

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

const mcps_value *mcpl_found_meaning(const mcpl_merger *m, mcps_field field)
{
    return m->found->left_out ? mcpl_found(m, field) : m->found->fields[field];
}

bool mcpl_changes_host(const mcpl_merger *m)
{
    mcpu_url old = mcpu_split_url(mcps_text(mcpl_found(m, MCPS_FIELD_URL)));
    mcpu_url now = mcpu_split_url(mcps_text(m->values[MCPS_FIELD_URL]));

    return m->values[MCPS_FIELD_URL] && mcpl_found(m, MCPS_FIELD_URL) &&
           (!mcpu_same(old.host, now.host) || !mcpu_same(old.port, now.port));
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
    const mcps_value *found = unless_default(field, mcpl_found_meaning(m, field));

    wanted = unless_default(field, wanted);
    if (!found || !wanted)
        return found == wanted;
    if (MCPL_SETS & MCPS__FIELD_BIT(field))
        return mcpl_is_subset(m, found, wanted) && mcpl_is_subset(m, wanted, found);
    return mcps_equal(found, wanted);
}

bool mcpl_source_has_key(const mcpl_merger *m, uint64_t fields)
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

    if (m->doubts_source && !m->changes_transport)
        return false;
    if (bit & address)
        return true;
    /* An OAuth client is registered for one program. */
    if ((bit & registration) && m->source->from != m->target->to)
        return false;
    if (mcps__is_truthy(own) && !is_every_tool)
        return false;
    /* The other clients log in without being told to. */
    if (field == MCPS_FIELD_AUTH && !m->source->from->launch.logs_in_only_if_told)
        return false;
    return mcpl_source_has_key(m, bit & MCPL_APPROVALS ? MCPL_APPROVALS : bit);
}

static void withhold(mcpl_merger *m, mcps_field field, const mcps_value *secret)
{
    const mcps_value *own = mcpl_found(m, field);
    bool is_needed = (address & MCPS__FIELD_BIT(field)) != 0;

    if (!mcps__is_string(own) ||
        (is_needed && (m->changes_transport || !mcpl_stands_in_for(m, own, secret))))
        own = NULL;
    mcpl_report_withheld(m, secret, own,
                         is_needed ? "the server is not synced" : "the key is left out");
    m->is_refused |= is_needed && !own;
}

static void merge_field(mcpl_merger *m, mcps_field field)
{
    const mcps_value *wanted = m->wanted->fields[field];
    const mcps_value *found = mcpl_found(m, field);
    bool is_rewritten = (address & MCPS__FIELD_BIT(field)) && m->changes_transport;

    if (mcpl_is_secret(m->source, wanted)) {
        withhold(m, field, wanted);
        return;
    }
    if (mcps__is_array(wanted) && !(wanted = mcpl_with_stand_ins(m, wanted, found))) {
        m->is_refused = true;
        return;
    }
    if (m->found->source && !is_rewritten &&
        (means_the_same(m, field, wanted) || mcps_equal(found, wanted) ||
         mcpl_asks_instead(m, found, wanted)))
        return;
    if (wanted || (found && source_rules_out(m, field)))
        mcpl_change_with_care(m, field, wanted);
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

/* `arg` for `args` must not take `--read-only` from every target. */
static void look_for_typos(mcpl_merger *m)
{
    const mcpl_setting *entry = &m->wanted->source->entry;

    for (size_t i = 0; i < mcps_count(entry->written); i++) {
        mcpl_setting setting = mcps__setting_at(entry, i);
        mcpu_suggestion near = mcpu_suggest(mcps_text(setting.key));

        for (const mcps__key *key = m->source->from->keys; !setting.spec && key->name; key++)
            if (!mcps_get(entry->written, key->name))
                mcpu_consider(&near, mcps_cstr(key->name));
        if (!near.best.size)
            continue;
        m->doubts_source = true;
        mcpl_report_loss(
            m->source, MCPL_WARNING, &setting, "may be meant for `%.*s`%s", MCPU_SHOW(near.best),
            m->changes_transport ? "" : ", so no key is removed from the target's server");
    }
}

/* The target's secret belongs to the target's id. */
static bool has_own_oauth_client(const mcpl_merger *m)
{
    const mcps_value *id = mcpl_found(m, MCPS_FIELD_OAUTH_CLIENT_ID);

    return id && mcpl_found(m, MCPS_FIELD_OAUTH_CLIENT_SECRET) &&
           m->source->from != m->target->to && !m->wanted->fields[MCPS_FIELD_OAUTH_CLIENT_SECRET] &&
           !mcps_equal(mcpl_found_meaning(m, MCPS_FIELD_OAUTH_CLIENT_ID),
                       m->wanted->fields[MCPS_FIELD_OAUTH_CLIENT_ID]);
}

static void report_moved_oauth_client(mcpl_merger *m)
{
    if (mcpl_changes_host(m) && mcpl_found(m, MCPS_FIELD_OAUTH_CLIENT_ID) &&
        !(m->changed & MCPL_BIT(OAUTH_CLIENT_ID)) &&
        !mcps_equal(mcpl_found_meaning(m, MCPS_FIELD_OAUTH_CLIENT_ID),
                    m->wanted->fields[MCPS_FIELD_OAUTH_CLIENT_ID]))
        mcpl_report_loss(m->target, MCPL_WARNING,
                         m->found->source->fields[MCPS_FIELD_OAUTH_CLIENT_ID],
                         "stays, though the server moves to another host");
}

void mcpl_merge_fields(mcpl_merger *m)
{
    uint64_t fields = MCPL_TOOL_LISTS | MCPL_APPROVALS;

    if (!m->keeps_address) {
        fields |= address | plain | MCPL_SETS | (has_own_oauth_client(m) ? 0 : registration);
        merge_transport(m);
        look_for_typos(m);
    }
    for (int field = 1; field < MCPS__FIELD_COUNT && !m->is_refused; field++)
        if (fields & MCPS__FIELD_BIT(field))
            merge_field(m, (mcps_field)field);
    if (m->is_refused)
        return;
    report_moved_oauth_client(m);
    mcpl_settle_restrictions(m);
    if (!m->keeps_address)
        mcpl_merge_names(m);
}
