/* Which entries of a container stay, go and come. */
#include "base/trie.h"
#include "sync/patcher.h"

static int by_key_place(const void *a, const void *b)
{
    const char *left = ((const mcpl_slot *)a)->key->span.data;
    const char *right = ((const mcpl_slot *)b)->key->span.data;

    return (left > right) - (left < right);
}

static void plan_members(mcpl_plan *plan, const mcps_value *old, const mcps_value *wanted)
{
    for (size_t i = 0; i < old->size; i++) {
        mcps__member member = old->members[i];
        const mcps__member *kept = mcps__find_key(wanted, member.key);

        MCPU_PUSH(&plan->slots, mcpl_slot, {member.key, member.value, kept ? kept->value : NULL});
    }
    mcpu_buf_sort(&plan->slots, sizeof(mcpl_slot), by_key_place);
    for (size_t i = 0; i < wanted->size; i++) {
        mcps__member member = wanted->members[i];

        if (!mcps__find_key(old, member.key))
            MCPU_PUSH(&plan->additions, mcpl_addition, {old->size, member.key, member.value});
    }
}

/* A server in a list is known by its name. */
static mcps_str label_at(const mcps_value *list, size_t index)
{
    const mcps_value *item = mcps_at(list, index);

    return mcps_text(mcps__is_object(item) ? mcps_get(item, "name") : item);
}

static mcps__trie last_places(mcpl_patcher *p, const mcps_value *list)
{
    mcps__trie places = mcps__trie_make(&p->doc->allocator);

    for (size_t i = 0; i < list->size; i++)
        mcps__trie_set(&places, label_at(list, i), i);
    return places;
}

static bool comes_from(const mcps__trie *places, mcps_str label, size_t first)
{
    size_t place = mcps__trie_get(places, label);

    return place != MCPU_NOT_FOUND && place >= first;
}

/* One pass. Once the additions are in, `wanted` is a subsequence of `old`, and it only deletes. */
static void plan_items(mcpl_patcher *p, mcpl_plan *plan, const mcps_value *old,
                       const mcps_value *wanted)
{
    mcps__trie in_old = last_places(p, old);
    mcps__trie in_wanted = last_places(p, wanted);

    for (size_t i = 0, j = 0; i < old->size || j < wanted->size;) {
        bool takes_old = i < old->size;
        bool takes_wanted = j < wanted->size;

        if (takes_old && takes_wanted && !mcpu_same(label_at(old, i), label_at(wanted, j))) {
            bool goes = !comes_from(&in_wanted, label_at(old, i), j);
            bool is_new = !comes_from(&in_old, label_at(wanted, j), i);

            int surplus = mcpu_order(old->size - i, wanted->size - j);

            /* An item keeps its place, and so its comment, if it only gets another version, say. */
            if (goes && is_new &&
                mcpu_byte(label_at(old, i), 0) == mcpu_byte(label_at(wanted, j), 0))
                surplus = 0;
            if (goes != is_new || mcps__is_object(old->items[i]))
                surplus = goes ? 1 : is_new ? -1 : surplus;
            takes_old = surplus >= 0;
            takes_wanted = surplus <= 0;
        }
        if (takes_old)
            MCPU_PUSH(&plan->slots, mcpl_slot,
                      {NULL, old->items[i], takes_wanted ? wanted->items[j] : NULL});
        else
            MCPU_PUSH(&plan->additions, mcpl_addition, {i, NULL, wanted->items[j]});
        i += takes_old;
        j += takes_wanted;
    }
    mcps__doc_absorb(p->doc, &in_old.nodes);
    mcps__doc_absorb(p->doc, &in_wanted.nodes);
}

mcpl_plan mcpl_plan_make(mcpl_patcher *p, const mcps_value *old, const mcps_value *wanted)
{
    mcpl_plan plan = {mcpu_buf_make(&p->doc->allocator), mcpu_buf_make(&p->doc->allocator)};

    if (mcps__is_object(old))
        plan_members(&plan, old, wanted);
    else
        plan_items(p, &plan, old, wanted);
    if (plan.slots.status != MCPS_OK)
        plan.additions.size = 0;
    return plan;
}

void mcpl_plan_dispose(mcpl_patcher *p, mcpl_plan *plan)
{
    mcps__doc_absorb(p->doc, &plan->slots);
    mcps__doc_absorb(p->doc, &plan->additions);
}
