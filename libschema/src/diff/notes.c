/* Compares what a schema says without constraining: its prose, its other annotations, and keywords
 * that are unknown or malformed. */
#include "diff/compare.h"

#define KW MCPS__KW
#define PROSE (KW(DESCRIPTION) | KW(TITLE) | KW(COMMENT))
#define FLAGS (KW(DEPRECATED) | KW(READ_ONLY) | KW(WRITE_ONLY))
#define HARMLESS (FLAGS | KW(DEFAULT) | KW(EXAMPLES) | KW(ID) | KW(ANCHOR))
#define LAYOUT (KW(SCHEMA) | KW(DEFS) | KW(DEFINITIONS))

/* 0 for a member that is not a note. */
static unsigned effect_of(mcps__member member)
{
    mcps__keyword keyword = mcps__keyword_of(member.key);
    uint64_t bit = UINT64_C(1) << keyword;

    if (mcps__is_nothing(member.value) || (bit & LAYOUT) || mcps__is_rule(keyword, member.value))
        return 0;
    if (bit & PROSE)
        return mcps__string_is(member.value, "") ? 0 : MCPS__REWORDS;
    if ((bit & FLAGS) && mcps__is_false(member.value))
        return 0;
    return bit & HARMLESS ? MCPS__ANNOTATES : MCPS__UNCLEAR;
}

/* The first note with the key of `note`, and with its value too if `same`. */
static const mcps_value *find(mcps__comparison *c, const mcps__layer *layer, mcps__member note,
                              bool same)
{
    size_t cost = mcps__comparing_cost(note.key) + (same ? mcps__comparing_cost(note.value) : 0);

    for (; layer && mcps__spend_on_diff(c->budget, cost); layer = layer->next) {
        const mcps__member *twin = mcps__find_member(layer->schema.value, mcps_text(note.key));

        if (twin && effect_of(*twin) && (!same || mcps_equal(twin->value, note.value)))
            return twin->value;
    }
    return NULL;
}

static unsigned diff_note(mcps__comparison *c, const mcps__layer *own, const mcps__layer *other,
                          mcps__place schema, mcps__member note, bool is_new)
{
    unsigned effect = effect_of(note);
    mcps_str key = mcps_text(note.key);

    if (!effect || find(c, other, note, true))
        return 0;
    /* Inlining a reference drops the notes that its user overrides. */
    if (!is_new && effect != MCPS__UNCLEAR && find(c, own, note, false) != note.value)
        return 0;

    const mcps_value *rival = find(c, other, note, false);
    if (!is_new && rival && !find(c, own, (mcps__member){note.key, rival}, true))
        return 0; /* the rival is reported */

    const char *verb = is_new ? mcps__verb(rival, note.value) : "removed";
    return mcps__report(c, effect, mcps__path_key(c->doc, schema.path, key), "`%.*s` %s",
                        MCPS__QUOTE(key), verb);
}

static unsigned diff_malformed(mcps__comparison *c, mcps__place schema, const mcps__layer *other)
{
    size_t cost = mcps__comparing_cost(schema.value);

    for (; other && mcps__spend_on_diff(c->budget, cost); other = other->next)
        if (mcps_equal(schema.value, other->schema.value))
            return 0;
    return mcps__report(c, MCPS__UNCLEAR, schema.path, "changed, and is not a schema");
}

static unsigned diff_side(mcps__comparison *c, const mcps__layer *own, const mcps__layer *other,
                          bool is_new)
{
    unsigned effects = 0;

    for (const mcps__layer *layer = own; layer; layer = layer->next) {
        const mcps_value *schema = layer->schema.value;

        if (!mcps__spend_on_diff(c->budget, 1 + mcps_count(schema)))
            break;
        if (!mcps__is_object(schema))
            effects |= diff_malformed(c, layer->schema, other);
        for (size_t i = 0; mcps__is_object(schema) && i < schema->size; i++)
            effects |= diff_note(c, own, other, layer->schema, schema->members[i], is_new);
    }
    return effects;
}

unsigned mcps__diff_notes(mcps__comparison *c, const mcps__layer *old, const mcps__layer *new)
{
    unsigned effects = diff_side(c, new, old, true);

    return effects | diff_side(c, old, new, false);
}
