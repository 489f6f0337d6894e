/* Entries between brackets, with commas: JSON, YAML's flow style, and TOML's inline values. */
#include "sync/patcher.h"

static const char *comma_after(const mcpl_patcher *p, const mcpl_slot *slot)
{
    const char *at = mcpl_skip_comments(p, mcpl_end_of(slot->value));

    return mcpl_peek(p, at) == ',' ? at : NULL;
}

/* `indent` has no data if the entry shares its line. */
static void put_entry(mcpl_patcher *p, const mcpl_addition *entry, mcps_str indent)
{
    mcpu_buf emitted = mcpu_buf_make(&p->doc->allocator);

    if (entry->key)
        mcpl_emit_key(&emitted, entry->key, p->syntax);
    if (indent.data && p->syntax == MCPS__SYNTAX_JSON)
        mcpl_emit_indented(&emitted, entry->value);
    else
        mcpl_emit_inline(&emitted, entry->value, p->syntax);
    mcpl_put_laid_out(p, &emitted, indent);
}

static void put_gap(mcpl_patcher *p, mcps_str indent)
{
    if (indent.data)
        mcpl_put_new_line(p, indent);
    else
        mcpu_putc(&p->text, ' ');
}

static void put_entries(mcpl_patcher *p, const mcpl_addition *entries, size_t count,
                        mcps_str indent)
{
    for (size_t i = 0; i < count; i++) {
        if (i) {
            mcpu_putc(&p->text, ',');
            put_gap(p, indent);
        }
        put_entry(p, &entries[i], indent);
    }
}

static mcps_str indent_of(const mcpl_patcher *p, const mcpl_slot *slot)
{
    return mcpl_starts_line(p, slot->start)
               ? mcpu_between(mcpl_before_spaces(p, slot->start), slot->start)
               : (mcps_str){NULL, 0};
}

static void add_before(mcpl_patcher *p, const mcpl_slot *slot, const mcpl_addition *entries,
                       size_t count)
{
    put_entries(p, entries, count, indent_of(p, slot));
    mcpu_putc(&p->text, ',');
    put_gap(p, indent_of(p, slot));
    mcpl_splice(p, slot->start, slot->start);
}

/* A comment at the end of the slot's line stays with the slot. */
static void add_after(mcpl_patcher *p, const mcpl_slot *slot, const mcpl_addition *entries,
                      size_t count)
{
    const char *at = mcpl_end_of(slot->value);
    const char *comma = comma_after(p, slot);
    mcps_str indent = indent_of(p, slot);
    bool has_line = indent.data && mcpl_ends_line(p, comma ? comma + 1 : at);

    if (!has_line || !comma) {
        mcpu_putc(&p->text, ',');
        mcpl_splice(p, at, at);
    }
    if (has_line)
        at = mcpl_skip_comment(p, comma ? comma + 1 : at);
    put_gap(p, indent);
    put_entries(p, entries, count, indent);
    mcpu_puts(&p->text, has_line && comma ? "," : "");
    mcpl_splice(p, at, at);
}

static void fill(mcpl_patcher *p, mcps_str inside, const mcpl_addition *entries, size_t count,
                 mcpl_context context)
{
    if (p->syntax != MCPS__SYNTAX_JSON || context != MCPL_IN_LINES ||
        (!entries->key && !mcps__is_object(entries->value))) {
        put_entries(p, entries, count, (mcps_str){NULL, 0});
        mcpl_splice(p, inside.data, inside.data);
        return;
    }

    const char *line = mcpl_line_start(p, inside.data);
    mcps_str outer = mcpu_between(line, mcpl_skip_spaces(p, line));
    const char *at = mcpl_end_of(inside);
    while (at > inside.data && mcpu_is_any(at[-1], " \t\r\n"))
        at--;

    mcpu_buf indent = mcpu_buf_make(&p->doc->allocator);
    mcpu_put(&indent, outer);
    mcpu_put(&indent, p->unit);
    mcpl_put_new_line(p, mcpu_buf_text(&indent));
    put_entries(p, entries, count, mcpu_buf_text(&indent));
    if (!mcpl_starts_line(p, mcpl_end_of(inside)))
        mcpl_put_new_line(p, outer);
    mcpl_splice(p, at, at);
    mcps__doc_absorb(p->doc, &indent);
}

static void remove_slot(mcpl_patcher *p, const mcpl_slot *slot, bool is_at_end)
{
    const char *comma = comma_after(p, slot);
    const char *end = mcpl_end_of(slot->value);

    if (comma == mcpl_skip_spaces(p, end))
        end = comma + 1;
    else if (comma)
        mcpl_splice(p, comma, comma + 1);
    if (mcpl_starts_line(p, slot->start) && mcpl_ends_line(p, end))
        mcpl_delete_lines(p, slot->start, mcpl_skip_comment(p, end));
    else if (is_at_end)
        mcpl_splice(p, mcpl_before_spaces(p, slot->start), end);
    else
        mcpl_splice(p, slot->start, mcpl_skip_spaces(p, end));
}

static void remove_unwanted(mcpl_patcher *p, const mcpl_slot *slots, size_t count)
{
    size_t kept = count;

    while (kept && !slots[kept - 1].wanted)
        kept--;
    for (size_t i = 0; i < count; i++)
        if (!slots[i].wanted)
            remove_slot(p, &slots[i], i >= kept);

    const char *comma = kept && kept < count ? comma_after(p, &slots[kept - 1]) : NULL;
    if (comma && !comma_after(p, &slots[count - 1]))
        mcpl_splice(p, comma, comma + 1);
}

void mcpl_patch_flow(mcpl_patcher *p, const mcpl_plan *plan, mcps_str inside, mcpl_context context)
{
    const mcpl_slot *slots = MCPU_ITEMS(&plan->slots, mcpl_slot);
    const mcpl_addition *additions = MCPU_ITEMS(&plan->additions, mcpl_addition);
    size_t count = MCPU_LENGTH(&plan->slots, mcpl_slot);
    size_t added = MCPU_LENGTH(&plan->additions, mcpl_addition);

    for (size_t i = 0; i < count; i++)
        mcpl_patch_slot(p, &slots[i],
                        mcpl_starts_line(p, slots[i].start) ? MCPL_IN_LINES : MCPL_IN_ONE_LINE);
    for (size_t first = 0, next = 0; first < added; first = next) {
        size_t place = additions[first].place;

        while (next < added && additions[next].place == place)
            next++;
        if (count == 0)
            fill(p, inside, additions, added, context);
        else if (place == 0)
            add_before(p, slots, additions, next);
        else
            add_after(p, &slots[place - 1], additions + first, next - first);
    }
    if (added == 0)
        remove_unwanted(p, slots, count);
}
