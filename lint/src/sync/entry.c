/* Writes the changed fields into the target's entry, under the keys that it already uses. */
#include "sync/merger.h"

const mcps_value *mcpl_with_member(mcps_doc *doc, const mcps_value *object, const char *key,
                                   const mcps_value *value)
{
    if (!value)
        return mcps_get(object, key) ? mcps__without(doc, object, key) : object;
    if (mcps_get(object, key) == value)
        return object;
    return mcps__with(doc, mcps__is_object(object) ? object : &mcps__empty_object, key, value);
}

/* A second key for a field may have another unit, or imply another transport. */
static bool can_hold(const mcpl_merger *m, const mcpl_setting *setting)
{
    mcps_field field = setting->spec->field;
    const mcps__key *usual = mcps__key_for(m->target->to, field, NULL);
    const mcps__key *for_http =
        m->wanted->transport == MCPS_TRANSPORT_HTTP ? mcps__key_for_http(m->target->to) : NULL;

    if (!usual || m->found->source->fields[field]->key != setting->key)
        return false;
    if (field == MCPS_FIELD_URL && m->changes_transport)
        return strcmp(setting->spec->name, (for_http ? for_http : usual)->name) == 0;
    return !((usual->flags ^ setting->spec->flags) & MCPS__KEY_MILLISECONDS);
}

static bool is_for_old_transport(mcpl_merger *m, const mcpl_setting *setting)
{
    if (!m->changes_transport || mcpl_key_applies(setting->spec, m->wanted->transport))
        return false;
    if (mcpl_exposure_by_name(setting))
        mcpl_report_lifted(m->target, setting);
    mcpl_report_lost_secrets(m, setting);
    return true;
}

/* Takes each value that it places out of `m->values`. */
static const mcps_value *rewrite(mcpl_merger *m, const mcpl_setting *section)
{
    const mcps_value *result = section->written;

    for (size_t i = 0; i < section->written->size; i++) {
        mcpl_setting setting = mcps__setting_at(section, i);
        const mcps__key *key = setting.spec;
        const mcps_value *value = setting.written;

        if (!key)
            continue;
        if (is_for_old_transport(m, &setting)) {
            value = NULL;
        } else if (m->changed & MCPS__FIELD_BIT(key->field)) {
            value = can_hold(m, &setting) ? m->values[key->field] : NULL;
            if (value)
                m->values[key->field] = NULL;
            else if (key->field == MCPS_FIELD_ARGS && (key->flags & MCPS__KEY_REQUIRED))
                value = mcps__new_array(m->doc, NULL, 0);
        } else if (key->children && mcps__is_object(value) && value->size) {
            value = rewrite(m, &setting);
            value = mcps_count(value) ? value : NULL;
        }
        result = mcpl_with_member(m->doc, result, key->name, value);
    }
    return result;
}

/* Adds the members of `fresh` that `entry` lacks. Those that `inner` has a key for go under it. */
static const mcps_value *graft(mcpl_merger *m, const mcps_value *entry, const mcps_value *fresh,
                               const mcps__key *keys, const mcps__key *inner)
{
    for (size_t i = 0; i < mcps_count(fresh); i++) {
        const mcps__key *key = mcps__key_named(keys, mcps_text(mcps_key_at(fresh, i)));
        const mcps_value *value = mcps_at(fresh, i);

        if (!key)
            continue;

        const mcps_value *own = mcps_get(entry, key->name);
        bool is_filler = !key->children && !m->values[key->field];
        if (is_filler && (own || m->keeps_address ||
                          ((key->flags & MCPS__KEY_NOW_OPTIONAL) && !m->changes_transport)))
            continue;
        if (key->children)
            value = graft(m, own, value, key->children, NULL);
        if (inner && mcps__key_named(inner->children, mcps_cstr(key->name))) {
            value = mcpl_with_member(m->doc, mcps_get(entry, inner->name), key->name, value);
            key = inner;
        }
        entry = mcpl_with_member(m->doc, entry, key->name, value);
    }
    return entry;
}

const mcps_value *mcpl_merged_entry(mcpl_merger *m)
{
    const mcps_server *found = m->found->source;
    const mcps__dialect *to = m->target->to;

    if (!found) {
        m->values[MCPS_FIELD_NAME] = m->wanted->fields[MCPS_FIELD_NAME];
        return mcpl_lay_out(m->doc, to, m->wanted->transport, m->values);
    }
    if (!m->changed)
        return found->entry.written;

    /* Cline CLI keeps the command or the address, and what goes with it, in a section. */
    const mcpl_setting *address =
        found->fields[found->fields[MCPS_FIELD_URL] ? MCPS_FIELD_URL : MCPS_FIELD_COMMAND];
    const mcps__key *inner =
        address && address->parent != &found->entry ? address->parent->spec : NULL;
    const mcps_value *entry = rewrite(m, &found->entry);
    return graft(m, entry, mcpl_lay_out(m->doc, to, m->wanted->transport, m->values), to->keys,
                 inner);
}
