/* Finds where a container's entries stand, and goes down to the smallest parts that differ. */
#include "sync/patcher.h"

static const char *token_end(const mcpl_patcher *p, const char *at)
{
    while (at < p->end && !mcpu_is_any(*at, " \t\r\n,[]{}"))
        at++;
    return at;
}

/* `marks` has `&` for a YAML anchor, and `!` for a tag. */
static mcps_str without_marks(const mcpl_patcher *p, mcps_str value, const char *marks)
{
    while (mcpu_is_any(mcpu_byte(value, 0), marks))
        value = mcpu_from(value,
                          (size_t)(mcpl_skip_comments(p, token_end(p, value.data)) - value.data));
    return value;
}

/* Fills in the rest of a slot, which starts at `at` or later. */
static void locate(const mcpl_patcher *p, mcpl_slot *slot, const char *at)
{
    slot->start = slot->key ? slot->key->span.data : mcpl_skip_comments(p, at);
    if (!slot->key && mcpl_peek(p, slot->start) == ',')
        slot->start = mcpl_skip_comments(p, slot->start + 1);
    at = slot->key ? mcpl_skip_comments(p, mcpl_end_of(slot->key->span)) : slot->start;
    slot->value = slot->old->span;
    slot->lead_end = at + (at != slot->value.data && mcpu_is_any(mcpl_peek(p, at), ":=-"));
    /* The span of an alias is its anchor's. */
    if (slot->value.data < slot->start) {
        at = mcpl_skip_comments(p, slot->lead_end);
        slot->value = mcpu_between(at, token_end(p, at));
    }
    /* A block scalar ends after its line break. */
    while (slot->value.size && mcpu_is_any(mcpl_end_of(slot->value)[-1], " \t\r\n"))
        slot->value.size--;
}

static void replace(mcpl_patcher *p, const mcpl_slot *slot, mcpl_context context)
{
    mcps_str old = without_marks(p, slot->value, "&");
    mcps_str text = mcps_text(slot->wanted);
    bool is_simple = old.size && !mcps__is_container(slot->old) &&
                     !mcps__is_container(slot->wanted) && !mcpu_is_any(old.data[0], "|>");

    if (context == MCPL_IN_BLOCK && !is_simple) {
        mcpl_replace_in_block(p, slot);
        return;
    }

    mcpu_buf emitted = mcpu_buf_make(&p->doc->allocator);
    mcps_str indent = {"", 0};
    if (mcps__is_string(slot->wanted) && mcpu_byte(old, 0) == '\'' &&
        mcpu_span_alnum(text, " !\"#$%&()*+,-./:;<=>?@[\\]^_`{|}~") == text.size) {
        mcpu_putf(&emitted, "'%.*s'", MCPU_SHOW(text));
    } else if (context == MCPL_IN_BLOCK && old.data[0] != '"') {
        mcpl_emit_block(&emitted, slot->wanted);
    } else if (context == MCPL_IN_LINES && p->syntax == MCPS__SYNTAX_JSON) {
        mcpl_emit_indented(&emitted, slot->wanted);
        indent = mcpu_between(mcpl_before_spaces(p, slot->start), slot->start);
    } else {
        mcpu_puts(&emitted, old.size ? "" : " ");
        mcpl_emit_inline(&emitted, slot->wanted, p->syntax);
    }
    mcpl_put_laid_out(p, &emitted, indent);
    mcpl_splice(p, old.data, mcpl_end_of(old));
}

/* The `<<` of a block mapping, which stands between the slots; NULL if it is not found. */
static const char *find_merge(const mcpl_patcher *p, const mcpl_plan *plan, mcps_str content)
{
    const char *at = content.data;

    for (size_t i = 0;; i++) {
        at = mcpl_skip_comments(p, at);
        if (at < mcpl_end_of(content) && mcpu_starts(mcpu_between(at, p->end), "<<"))
            return mcpl_starts_line(p, at) ? at : NULL;
        if (i == MCPU_LENGTH(&plan->slots, mcpl_slot))
            return NULL;
        at = mcpl_end_of(MCPU_ITEMS(&plan->slots, mcpl_slot)[i].value);
    }
}

/* A key that `<<` brings in is overridden if it differs. If one must go, so must the `<<`, and the
 * others are written out. False if only writing the whole mapping anew can do that. */
static bool locate_all(mcpl_patcher *p, mcpl_plan *plan, mcps_str content, bool is_flow)
{
    mcpl_slot *slots = MCPU_ITEMS(&plan->slots, mcpl_slot);
    size_t count = MCPU_LENGTH(&plan->slots, mcpl_slot);
    const char *at = content.data + is_flow;
    size_t merged = 0;
    bool unmerges = false;

    for (; merged < count && slots[merged].key && slots[merged].key->span.data < at; merged++)
        unmerges |=
            (!slots[merged].wanted && !p->spares_shared) || mcpl_was_removed(p, slots[merged].key);
    for (size_t i = 0; i < merged && !p->spares_shared; i++)
        if (slots[i].wanted && (unmerges || !mcps_equal(slots[i].old, slots[i].wanted)))
            MCPU_PUSH(&plan->additions, mcpl_addition, {count, slots[i].key, slots[i].wanted});
    for (size_t i = merged; i < count; i++) {
        locate(p, &slots[i], at);
        at = mcpl_end_of(slots[i].value);
        slots[i - merged] = slots[i];
        /* A dotted key in an inline table of TOML. */
        if (p->syntax == MCPS__SYNTAX_TOML && slots[i].key && slots[i].lead_end[-1] != '=')
            return false;
    }
    plan->slots.size -= merged * sizeof(mcpl_slot);

    const char *merge = merged && !is_flow ? find_merge(p, plan, content) : NULL;
    if (merged && merged == count && (plan->additions.size || unmerges)) {
        if (!merge || unmerges)
            return false;
        /* With no key of its own, the mapping gains them after the `<<`. */
        MCPU_PUSH(&plan->slots, mcpl_slot,
                  {NULL, &mcps__null, &mcps__null, merge, merge, {merge, 0}});
        merged--;
    }
    for (size_t i = 0; i < MCPU_LENGTH(&plan->additions, mcpl_addition); i++)
        MCPU_ITEMS(&plan->additions, mcpl_addition)[i].place -= merged;
    if (merge && unmerges)
        mcpl_delete_lines(p, merge, merge);
    return merge || !unmerges;
}

static bool patch_entries(mcpl_patcher *p, const mcpl_slot *slot, mcpl_context context)
{
    mcps_str content = without_marks(p, slot->value, "&!");
    bool is_flow = mcpu_is_any(mcpu_byte(content, 0), "[{");

    /* Indented YAML cannot be empty, and `{}` there is how it says so. */
    if (!is_flow && (context != MCPL_IN_BLOCK || slot->wanted->size == 0))
        return false;
    if (context == MCPL_IN_BLOCK && content.size == 2 && !mcpl_is_flat(slot->wanted))
        return false;

    mcpl_plan plan = mcpl_plan_make(p, slot->old, slot->wanted);
    bool is_located = locate_all(p, &plan, content, is_flow);
    if (is_located && is_flow)
        mcpl_patch_flow(p, &plan, mcpu_slice(content, 1, content.size - 1), context);
    else if (is_located)
        mcpl_patch_block(p, &plan);
    mcpl_plan_dispose(p, &plan);
    return is_located;
}

/* After a try that took an anchor away, only the aliases of what it removed are written out. */
static bool needs_edit(const mcpl_patcher *p, const mcpl_slot *slot, bool is_alias)
{
    if (p->failed.size)
        return is_alias ? mcpl_was_removed(p, slot->old) : mcps_count(slot->old) > 0;
    return !mcps_equal(slot->old, slot->wanted) && !(is_alias && p->spares_shared);
}

void mcpl_patch_slot(mcpl_patcher *p, const mcpl_slot *slot, mcpl_context context)
{
    bool is_alias = mcpu_byte(slot->value, 0) == '*';

    if (!slot->wanted || !needs_edit(p, slot, is_alias))
        return;
    if (is_alias || !mcps__is_container(slot->old) || slot->old->kind != slot->wanted->kind ||
        !patch_entries(p, slot, context))
        replace(p, slot, context);
}
