#include "schema/links.h"

#include "base/trie.h"
#include "schema/shape.h"

enum { MOST_HOPS = 8 };

static const mcps_value *collect_names(void *user, mcps__node *node)
{
    const mcps_value *names[] = {MCPS__AT(node, ANCHOR), MCPS__AT(node, DYNAMIC_ANCHOR),
                                 MCPS__AT(node, ID)};

    for (size_t i = 0; i < MCPS__COUNT(names); i++)
        if (mcps__is_string(names[i]))
            MCPS__PUSH(user, mcps__member, {names[i], node->original});
    return node->schema;
}

static const mcps_value *named(mcps__links *links, mcps_str name)
{
    if (!links->names) {
        mcps__buf found = mcps__buf_make(&links->doc->allocator);

        mcps__walk(links->doc, links->root, NULL, collect_names, &found);
        links->names = mcps__new_object(links->doc, MCPS__ITEMS(&found, mcps__member),
                                        MCPS__LENGTH(&found, mcps__member));
        mcps__doc_absorb(links->doc, &found);
    }
    const mcps__member *member = mcps__find_member(links->names, name);
    return member ? member->value : NULL;
}

const mcps_value *mcps__follow(mcps__links *links, const mcps_value *ref)
{
    mcps_str text = mcps_text(ref);
    mcps_str base = mcps__slice(text, 0, mcps__find_any(text, "#"));
    mcps_str fragment = mcps__from(text, base.size);
    const mcps_value *from = base.size ? named(links, base) : links->root;
    const mcps_value *target;

    if (!mcps__is_string(ref) || !from)
        return NULL;
    if (fragment.size <= 1)
        target = from;
    else if (fragment.data[1] == '/')
        target = mcps__resolve(links->doc, from,
                               &(mcps_value){.kind = MCPS_STRING,
                                             .size = (uint32_t)fragment.size,
                                             .text = fragment.data});
    else
        target =
            named(links, fragment) ? named(links, fragment) : named(links, mcps__from(fragment, 1));
    return mcps__is_object(target) || mcps__is_kind(target, MCPS_BOOLEAN) ? target : NULL;
}

const mcps_value *mcps__peek_through(mcps__links *links, const mcps_value *schema)
{
    for (int hops = 0; hops < MOST_HOPS && !mcps_get(schema, "type"); hops++) {
        const mcps_value *target = mcps__follow(links, mcps_get(schema, "$ref"));

        if (!target)
            break;
        schema = target;
    }
    return schema;
}

/* A search among the targets of references, with its own stack: a chain of them can be any length.
 */
enum { OPEN, DONE };

typedef struct frame {
    const mcps_value *schema;
    size_t first_ref; /* in `refs` */
} frame;

typedef struct search {
    mcps__links *links;
    mcps__loop_kind kind;
    mcps__trie states;
    mcps__buf frames;
    mcps__buf refs;   /* those that the open frames have yet to follow */
    mcps__buf starts; /* every reference, so that a loop behind an optional property is found too */
} search;

static mcps_str address_of(const mcps__ref *schema)
{
    return (mcps_str){(const char *)schema, sizeof(mcps__ref)};
}

static bool is_unavoidable(const search *s, const mcps_value *schema, mcps__keyword keyword,
                           const mcps_value *holder)
{
    if (keyword == MCPS__KW_ANY_OF || keyword == MCPS__KW_ONE_OF)
        return s->kind == MCPS__LOOP_OF_REQUIRED || holder->size == 1;
    if (keyword == MCPS__KW_ITEMS || keyword == MCPS__KW_PREFIX_ITEMS)
        return mcps__is_truthy(mcps_get(schema, "minItems"));
    return keyword == MCPS__KW_PROPERTIES || keyword == MCPS__KW_ALL_OF;
}

static void gather_refs(search *s, const mcps_value *schema)
{
    bool any = s->kind == MCPS__ANY_LOOP;

    if (s->kind == MCPS__LOOP_WITHOUT_END &&
        mcps__count_types(mcps__types_named(mcps_get(schema, "type"))) > 1)
        return;
    for (size_t i = 0; mcps__is_object(schema) && i < schema->size; i++) {
        const mcps_value *value = schema->members[i].value;
        mcps__keyword keyword = mcps__keyword_of(schema->members[i].key);
        unsigned holding = mcps__holding(keyword, value);

        if (keyword == MCPS__KW_REF)
            MCPS__PUSH(&s->refs, mcps__ref, value);
        if (!holding || keyword == MCPS__KW_DEFS || keyword == MCPS__KW_DEFINITIONS ||
            (!any && !is_unavoidable(s, schema, keyword, value)))
            continue;

        bool only_required = !any && keyword == MCPS__KW_PROPERTIES;
        const mcps_value *required =
            only_required ? mcps__name_set(s->links->doc, mcps_get(schema, "required")) : NULL;
        if (holding == MCPS__HOLDS_ONE)
            gather_refs(s, value);
        for (size_t c = 0; holding != MCPS__HOLDS_ONE && c < value->size; c++)
            if (!only_required || mcps__find_key(required, mcps_key_at(value, c)))
                gather_refs(s, mcps_at(value, c));
    }
}

/* Returns whether the schema is on the way that led here. */
static bool enter(search *s, const mcps_value *schema)
{
    size_t state = schema ? mcps__trie_get(&s->states, address_of(&schema)) : DONE;

    if (state == MCPS__NOT_FOUND && mcps__trie_set(&s->states, address_of(&schema), OPEN)) {
        MCPS__PUSH(&s->frames, frame, {schema, MCPS__LENGTH(&s->refs, mcps__ref)});
        gather_refs(s, schema);
    }
    return state == OPEN;
}

static void search_from(search *s, mcps__buf *set, const mcps_value *start)
{
    enter(s, start);
    while (s->frames.size) {
        frame top = MCPS__ITEMS(&s->frames, frame)[MCPS__LENGTH(&s->frames, frame) - 1];

        if (MCPS__LENGTH(&s->refs, mcps__ref) == top.first_ref) {
            mcps__trie_set(&s->states, address_of(&top.schema), DONE);
            s->frames.size -= sizeof top;
            continue;
        }
        s->refs.size -= sizeof(mcps__ref);

        const mcps_value *ref = MCPS__ITEMS(&s->refs, mcps__ref)[MCPS__LENGTH(&s->refs, mcps__ref)];
        if (enter(s, mcps__follow(s->links, ref)))
            MCPS__PUSH(set, mcps__ref, ref);
    }
}

static const mcps_value *collect_refs(void *user, mcps__node *node)
{
    if (MCPS__AT(node, REF))
        MCPS__PUSH(user, mcps__ref, node->values[MCPS__KW_REF]);
    return node->schema;
}

void mcps__find_loops(mcps__buf *set, mcps__links *links, mcps__loop_kind kind)
{
    mcps_doc *doc = links->doc;
    mcps__buf empty = mcps__buf_make(&doc->allocator);
    search s = {links, kind, mcps__trie_make(&doc->allocator), empty, empty, empty};

    mcps__walk(doc, links->root, NULL, collect_refs, &s.starts);
    if (s.starts.size)
        search_from(&s, set, links->root);
    for (size_t i = 0; i < MCPS__LENGTH(&s.starts, mcps__ref); i++)
        search_from(&s, set, mcps__follow(links, MCPS__ITEMS(&s.starts, mcps__ref)[i]));
    mcps__set_seal(set);
    doc->out_of_memory |= set->status != MCPS_OK;
    mcps__doc_absorb(doc, &s.states.nodes);
    mcps__doc_absorb(doc, &s.frames);
    mcps__doc_absorb(doc, &s.refs);
    mcps__doc_absorb(doc, &s.starts);
}
