/* Entries of indented YAML. */
#include "sync/patcher.h"

static mcps_str indent_of(const mcpl_patcher *p, const mcpl_slot *slot)
{
    return mcpu_between(mcpl_line_start(p, slot->start), slot->start);
}

void mcpl_replace_in_block(mcpl_patcher *p, const mcpl_slot *slot)
{
    mcpu_buf emitted = mcpu_buf_make(&p->doc->allocator);
    const char *end = mcpl_end_of(slot->value);
    bool is_root = slot->old == p->doc->root;

    if (is_root)
        mcpl_emit_block(&emitted, slot->wanted);
    else
        mcpl_emit_block_value(&emitted, slot->wanted, !slot->key);
    /* A comment after the key stays on its line. */
    if (mcpu_byte(mcpu_buf_text(&emitted), 0) == '\n') {
        mcpl_splice(p, slot->lead_end, end);
        end = mcpl_line_end(p, end);
        mcpl_put_laid_out(p, &emitted, indent_of(p, slot));
        mcpl_splice(p, end, end);
    } else if (!is_root && mcpl_starts_line(p, slot->value.data)) {
        mcpl_put_laid_out(p, &emitted, indent_of(p, slot));
        mcpl_splice(p, slot->lead_end, slot->lead_end);
        mcpl_delete_lines(p, slot->value.data, end);
    } else {
        mcpl_put_laid_out(p, &emitted, indent_of(p, slot));
        mcpl_splice(p, slot->lead_end, end);
    }
}

/* Comments below a slot that are indented further are its own. */
static const char *end_of_slot(const mcpl_patcher *p, const mcpl_slot *slot)
{
    const char *end = mcpl_line_end(p, mcpl_end_of(slot->value));

    for (;;) {
        const char *line = mcpl_next_line(p, end);
        const char *first = mcpl_skip_spaces(p, line);

        if (mcpl_peek(p, first) != '#' || (size_t)(first - line) <= indent_of(p, slot).size)
            return end;
        end = mcpl_line_end(p, first);
    }
}

static void add(mcpl_patcher *p, const mcpl_slot *slots, const mcpl_addition *entry)
{
    mcpu_buf emitted = mcpu_buf_make(&p->doc->allocator);
    const mcpl_slot *neighbour = &slots[entry->place ? entry->place - 1 : 0];
    const char *at = entry->place ? end_of_slot(p, neighbour) : slots->start;

    mcpu_puts(&emitted, entry->place ? "\n" : "");
    mcpl_emit_block_entry(&emitted, entry->key, entry->value);
    mcpu_puts(&emitted, entry->place ? "" : "\n");
    mcpl_put_laid_out(p, &emitted, indent_of(p, neighbour));
    mcpl_splice(p, at, at);
}

void mcpl_patch_block(mcpl_patcher *p, const mcpl_plan *plan)
{
    const mcpl_slot *slots = MCPU_ITEMS(&plan->slots, mcpl_slot);
    size_t count = MCPU_LENGTH(&plan->slots, mcpl_slot);
    size_t added = MCPU_LENGTH(&plan->additions, mcpl_addition);
    size_t first = 0;

    for (size_t i = 0; i < count; i++)
        mcpl_patch_slot(p, &slots[i], MCPL_IN_BLOCK);
    for (size_t i = 0; i < added; i++)
        add(p, slots, &MCPU_ITEMS(&plan->additions, mcpl_addition)[i]);
    if (added || count == 0)
        return;
    /* The first key that stays moves up behind its item's dash. */
    if (!mcpl_starts_line(p, slots->start)) {
        while (first + 1 < count && !slots[first].wanted)
            first++;
        if (first)
            mcpl_splice(p, slots->start, mcpl_skip_spaces(p, slots[first].start));
    }
    for (size_t i = first; i < count; i++)
        if (!slots[i].wanted)
            mcpl_delete_lines(p, slots[i].start, end_of_slot(p, &slots[i]));
}
