/* TOML's tables. One may have a header, be implied by its subtables' headers, or consist of dotted
 * keys, and its parts may lie anywhere in the file. */
#include "sync/patcher.h"

typedef struct table {
    const mcps_value *old;
    mcpl_table_name name;
    size_t depth;
} table;

/* The section and its servers get headers, and what lies below them is inline. */
enum { DEEPEST_HEADER = 2 };

static char after_key(const mcpl_patcher *p, const mcps_value *key)
{
    return (char)(key ? mcpl_peek(p, mcpl_skip_spaces(p, mcpl_end_of(key->span))) : 0);
}

static bool is_pair(const mcpl_patcher *p, const mcps_value *key)
{
    return after_key(p, key) == '=';
}

static table child_of(const table *parent, const mcps_value *key, const mcps_value *old)
{
    if (!key)
        return (table){old, parent->name, parent->depth};
    return (table){old, {parent->depth ? &parent->name : NULL, mcps_text(key)}, parent->depth + 1};
}

/* An implied table's span starts at the header of a subtable, which has more parts. */
static bool has_header(const mcpl_patcher *p, const table *t)
{
    const char *at = t->old->span.data;
    size_t parts = 1;
    char quote = 0;

    if (!t->depth || !mcps__is_object(t->old) || *at != '[')
        return false;
    for (; at < p->end && (quote || *at != ']'); at++) {
        if (quote == '"' && *at == '\\')
            at++;
        else if (quote ? *at == quote : mcpu_is_any(*at, "\"'"))
            quote = (char)(quote ? 0 : *at);
        else
            parts += !quote && *at == '.';
    }
    return parts == t->depth;
}

/* The end of the last `key = value` that is written in a table, dotted or not; NULL for none.
 * `*key` receives the table's own key for it. */
static const char *last_pair(const mcpl_patcher *p, const mcps_value *old, const mcps_value **key)
{
    const char *last = NULL;

    for (size_t i = 0; mcps__is_object(old) && i < old->size; i++) {
        mcps__member member = old->members[i];
        const mcps_value *inner;
        const char *end = is_pair(p, member.key) ? mcpl_end_of(member.value->span)
                          : member.value->span.data == member.key->span.data
                              ? last_pair(p, member.value, &inner)
                              : NULL;

        if (end && (!last || end > last)) {
            last = end;
            *key = member.key;
        }
    }
    return last;
}

static void remove_entry(mcpl_patcher *p, const table *parent, const mcps_value *key,
                         const mcps_value *old)
{
    table t = child_of(parent, key, old);

    if (is_pair(p, key)) {
        mcpl_delete_lines(p, key->span.data, mcpl_end_of(old->span));
        return;
    }
    if (has_header(p, &t)) {
        const char *start = mcpl_line_start(p, old->span.data);
        const char *end = last_pair(p, old, &key);
        size_t size = strlen(p->newline);

        /* The blank line that set it off goes with it. */
        if ((size_t)(start - p->start) > size && mcpl_starts_line(p, start - size))
            start -= size;
        mcpl_delete_lines(p, start, end ? end : old->span.data);
    }
    for (size_t i = 0; i < old->size; i++)
        remove_entry(p, &t, mcps_key_at(old, i), mcps_at(old, i));
}

/* Comments right below a table's last line are its own, unless a header follows them at once. */
static const char *end_of_table(const mcpl_patcher *p, const table *t)
{
    const char *end = mcpl_line_end(p, mcpl_end_of(t->old->span));

    if (!t->depth) {
        while (end > p->start && mcpu_is_newline(end[-1]))
            end--;
        return end;
    }
    for (const char *last = end;;) {
        const char *next = mcpl_skip_spaces(p, mcpl_next_line(p, last));

        if (mcpl_peek(p, next) != '#')
            return mcpl_peek(p, next) == '[' ? end : last;
        last = mcpl_line_end(p, next);
    }
}

static bool takes_header(const table *t, const mcpl_addition *entry)
{
    return !entry->key || (t->depth < DEEPEST_HEADER &&
                           (mcps__is_object(entry->value) || !mcpl_is_flat(entry->value)));
}

static void add(mcpl_patcher *p, const table *t, const mcpl_addition *entries, size_t count)
{
    const mcps_value *key = NULL;
    const char *pair = last_pair(p, t->old, &key);
    const char *end = end_of_table(p, t);
    const char *at = pair               ? mcpl_line_end(p, pair)
                     : has_header(p, t) ? mcpl_line_end(p, t->old->span.data)
                                        : NULL;
    /* A neighbour's line gives the indentation, and the dotted keys that lead to this table. */
    mcps_str lead =
        pair ? mcpu_between(mcpl_line_start(p, key->span.data), key->span.data) : mcps_cstr("");

    for (const mcpl_addition *entry = entries; entry < entries + count; entry++) {
        mcpu_buf emitted = mcpu_buf_make(&p->doc->allocator);
        bool is_table = takes_header(t, entry) && !(pair && t->depth);
        const char *place = is_table ? end : at ? at : t->depth ? end : p->start;

        if (is_table) {
            table child = child_of(t, entry->key, NULL);

            mcpu_puts(&emitted, "\n\n");
            mcpl_emit_tables(&emitted, &child.name, entry->value, !entry->key);
        } else {
            if (!at && t->depth) {
                mcpu_puts(&emitted, "\n\n");
                mcpl_emit_tables(&emitted, &t->name, &mcps__empty_object, false);
                at = end;
            }
            mcpu_puts(&emitted, at ? "\n" : "");
            mcpl_put_laid_out(p, &emitted, mcps_cstr(""));
            mcpu_put(&p->text, lead);
            mcpl_emit_key(&emitted, entry->key, p->syntax);
            mcpl_emit_inline(&emitted, entry->value, p->syntax);
            mcpu_puts(&emitted, at ? "" : "\n");
        }
        mcpl_put_laid_out(p, &emitted, mcps_cstr(""));
        mcpl_splice(p, place, place);
    }
}

static void patch_table(mcpl_patcher *p, const table *t, const mcps_value *wanted)
{
    mcpl_plan plan = mcpl_plan_make(p, t->old, wanted);
    size_t added = MCPU_LENGTH(&plan.additions, mcpl_addition);
    size_t spliced = p->splices.size;

    for (size_t i = 0; i < MCPU_LENGTH(&plan.slots, mcpl_slot); i++) {
        mcpl_slot slot = MCPU_ITEMS(&plan.slots, mcpl_slot)[i];
        table child = child_of(t, slot.key, slot.old);

        slot.start = slot.old->span.data;
        slot.value = slot.old->span;
        if (slot.wanted && is_pair(p, slot.key))
            mcpl_patch_slot(p, &slot, MCPL_IN_ONE_LINE);
        else if (slot.wanted && slot.wanted->kind == slot.old->kind)
            patch_table(p, &child, slot.wanted);
        else if (!added)
            remove_entry(p, t, slot.key, slot.old);
    }
    /* The end of a table is also that of its last subtable, whose own changes come first. */
    if (added && spliced == p->splices.size)
        add(p, t, MCPU_ITEMS(&plan.additions, mcpl_addition), added);
    mcpl_plan_dispose(p, &plan);
}

void mcpl_patch_tables(mcpl_patcher *p, const mcps_value *wanted)
{
    patch_table(p, &(table){p->doc->root}, wanted);
}
