/* What a target may have in place of the source's secret or variable: a reference, an input, or a
 * value of its own. The text around such a gap is still compared. */
#include "config/variables.h"
#include "rules/config/secrets.h"
#include "secrets/credential.h"
#include "sync/merger.h"

/* The text before the first gap and after the last. Without a gap, both are the whole text. */
typedef struct frame {
    mcps_str head;
    mcps_str tail;
    bool has_gap;
} frame;

static frame around_references(const mcps_value *value)
{
    mcps_str rest = mcps_text(value);
    frame f = {rest, rest};

    for (mcps__variable v; mcps__next_any_variable(&rest, &v); f.has_gap = true) {
        f.head = f.has_gap ? f.head : mcpu_between(f.head.data, v.whole.data);
        f.tail = rest;
    }
    return f;
}

/* True if one text can fill both. */
static bool agree(frame a, frame b)
{
    size_t head = a.head.size < b.head.size ? a.head.size : b.head.size;
    size_t tail = a.tail.size < b.tail.size ? a.tail.size : b.tail.size;

    if (!a.has_gap && a.head.size < b.head.size + (b.has_gap ? b.tail.size : 0))
        return false;
    if (!b.has_gap && b.head.size < a.head.size + (a.has_gap ? a.tail.size : 0))
        return false;
    return mcpu_same(mcpu_slice(a.head, 0, head), mcpu_slice(b.head, 0, head)) &&
           mcpu_same(mcpu_from(a.tail, a.tail.size - tail), mcpu_from(b.tail, b.tail.size - tail));
}

bool mcpl_stands_in_for(const mcpl_merger *m, const mcps_value *own, const mcps_value *secret)
{
    mcps_str text = mcps_text(secret);
    mcps_str part = mcpl_secret_part(m->source, secret);
    size_t at = (size_t)(part.data - text.data);

    return agree((frame){mcpu_slice(text, 0, at), mcpu_from(text, at + part.size), true},
                 around_references(own));
}

static bool is_declared_input(const mcpl_merger *m, mcps_str id)
{
    const mcpl_setting *holder = m->found->source->config->section.parent;
    const mcps_value *inputs = mcps_get(holder ? holder->written : NULL, "inputs");

    for (size_t i = 0; i < mcps_count(inputs); i++)
        if (mcpu_same(mcps_text(mcps_get(mcps_at(inputs, i), "id")), id))
            return true;
    return false;
}

bool mcpl_asks_instead(const mcpl_merger *m, const mcps_value *own, const mcps_value *wanted)
{
    static const char opening[] = "${input:";
    mcps_str asking = mcps_text(own), reading = mcps_text(wanted);

    if (!(m->target->to->variables.forms & MCPS__FORM_INPUT) || !mcpu_has(asking, opening) ||
        mcpu_has(reading, opening))
        return false;
    for (;;) {
        mcps_str own_rest = asking, wanted_rest = reading;
        mcps__variable a, b;

        if (!mcps__next_any_variable(&asking, &a) || !mcps__next_any_variable(&reading, &b))
            return mcpu_same(own_rest, wanted_rest);
        if (!mcpu_same(mcpu_between(own_rest.data, a.whole.data),
                       mcpu_between(wanted_rest.data, b.whole.data)))
            return false;
        if (mcpu_starts(a.whole, opening)
                ? !is_declared_input(m, mcpu_slice(a.whole, strlen(opening), a.whole.size - 1))
                : !mcpu_same(a.whole, b.whole))
            return false;
    }
}

static bool differs_in(const mcps_value *found, const mcps_value *wanted)
{
    bool differs = mcps_count(found) != mcps_count(wanted);

    if (mcps__is_string(found) && mcps__is_string(wanted))
        return !agree(around_references(found), around_references(wanted));
    for (size_t i = 0; !differs && i < mcps_count(wanted); i++)
        differs = differs_in(mcps_at(found, i), mcps_at(wanted, i));
    return differs;
}

/* True if the arguments hold the text before and after the variables of a value, or of each item.
 */
static bool are_within(const mcps_value *wanted, const mcps_value *args)
{
    frame f = around_references(wanted);
    bool is_found = !mcps__is_string(wanted);

    for (size_t i = 0; i < mcps_count(wanted); i++)
        if (!are_within(mcps_at(wanted, i), args))
            return false;
    for (size_t i = 0; !is_found && i < mcps_count(args); i++) {
        mcps_str text = mcps_text(mcps_at(args, i));

        is_found = (!f.head.size || mcpu_find(text, f.head) != MCPU_NOT_FOUND) &&
                   (!f.tail.size || mcpu_find(text, f.tail) != MCPU_NOT_FOUND);
    }
    return is_found;
}

static bool differs_in_variables(const mcps_value *found, const mcps_value *wanted)
{
    for (size_t i = 0; mcps__is_object(wanted) && i < wanted->size; i++) {
        mcps_str name = mcps_text(mcps_key_at(wanted, i));
        const mcps__member *own = mcps__find_member(found, name);

        if (own && !mcps__is_secret_name(name) && differs_in(own->value, mcps_at(wanted, i)))
            return true;
    }
    return false;
}

bool mcpl_is_stale(const mcps_server *found, const mcps_server *wanted)
{
    static const mcps_field fields[] = {MCPS_FIELD_COMMAND, MCPS_FIELD_ARGS, MCPS_FIELD_URL};
    bool differs = false;
    /* A shell or a bridge can do what the client cannot, and then has the server in its arguments.
     */
    bool is_wrapped = found->transport == MCPS_TRANSPORT_STDIO;

    for (size_t i = 0; i < MCPU_COUNT(fields); i++) {
        const mcps_value *own = mcps_server_get(found, fields[i]);
        const mcps_value *value = mcps_server_get(wanted, fields[i]);

        differs |= mcps__is_truthy(own) != mcps__is_truthy(value) || differs_in(own, value);
        is_wrapped &= are_within(value, mcps_server_get(found, MCPS_FIELD_ARGS));
    }
    return (differs && !is_wrapped) ||
           differs_in_variables(mcps_server_get(found, MCPS_FIELD_ENV),
                                mcps_server_get(wanted, MCPS_FIELD_ENV));
}

void mcpl_report_kept_reference(mcpl_merger *m, const mcps_value *secret)
{
    mcpl_report_secret(m->source, secret, MCPL_NOTE, "the target keeps its reference");
}

void mcpl_report_withheld(mcpl_merger *m, const mcps_value *secret, const mcps_value *own,
                          const char *instead)
{
    if (mcps_equal(secret, own))
        return;
    if (!own) {
        mcpl_report_secret(m->source, secret, MCPL_WARNING, instead);
    } else if (mcps__is_string(own) && !mcpl_stands_in_for(m, own, secret)) {
        m->is_behind = true;
        mcpl_report_secret(m->source, secret, MCPL_WARNING,
                           "the target's value differs in more than that, and stays");
    } else if (mcps__has_variable(mcps_text(own))) {
        mcpl_report_kept_reference(m, secret);
    } else {
        mcpl_report_secret(m->source, secret, MCPL_WARNING, "the target keeps another value");
    }
}

void mcpl_report_lost_secrets(mcpl_merger *m, const mcpl_setting *setting)
{
    for (size_t i = 0; i < mcps_count(setting->written); i++) {
        mcpl_setting child = mcps__setting_at(setting, i);

        mcpl_report_lost_secrets(m, &child);
    }
    if (mcpl_literal_secret(&m->target->run, setting).size)
        mcpl_report_loss(m->target, MCPL_NOTE, setting,
                         "holds a literal secret that the source does not have, and loses it");
}

static mcps_str option_of(const mcps_value *argument)
{
    mcps_str text = mcps_text(argument);

    return mcpu_slice(text, 0, mcpu_find_any(text, "=:") + 1);
}

/* The target's own argument for a secret one: it is as far from the list's start or end, and is
 * the same, has the same `NAME=`, or follows the same word. */
static const mcps_value *counterpart(const mcpl_merger *m, const mcps_value *wanted, size_t index,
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
            bool is_alike = ((option.size && mcpu_same(option, option_of(own))) || follows) &&
                            mcpl_stands_in_for(m, own, wanted->items[index]);

            if (own && (pass ? is_alike : mcps_equal(own, wanted->items[index])))
                return own;
        }
    }
    return NULL;
}

const mcps_value *mcpl_with_stand_ins(mcpl_merger *m, const mcps_value *list,
                                      const mcps_value *found)
{
    mcps__rebuild rebuild = {m->doc, list};

    for (size_t i = 0; i < list->size; i++) {
        const mcps_value *own = mcps_at(found, i);

        if (mcpl_is_secret(m->source, list->items[i])) {
            own = counterpart(m, list, i, found);
            mcpl_report_withheld(m, list->items[i], own, "the server is not synced");
            if (!own)
                return NULL;
            mcps__rebuild_set(&rebuild, i, own);
        } else if (mcpl_asks_instead(m, own, list->items[i])) {
            mcps__rebuild_set(&rebuild, i, own);
        }
    }
    return mcps__rebuild_finish(&rebuild);
}
