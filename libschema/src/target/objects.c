/* Objects: their names, their free keys, and their optional properties. */
#include "target/rewrite.h"

#define K MCPS__KW
#define OF_FREE_KEYS (K(ADDITIONAL_PROPERTIES) | K(PATTERN_PROPERTIES) | K(PROPERTY_NAMES))

enum { MOST_HOPS = 8 };

static const mcps_value *collect_names(void *user, mcps__node *node)
{
    const mcps_value *properties = MCPS__AT(node, PROPERTIES);
    const mcps_value *required = MCPS__AT(node, REQUIRED);

    for (size_t i = 0; mcps__is_object(properties) && i < properties->size; i++)
        MCPS__PUSH(user, mcps__ref, properties->members[i].key);
    for (size_t i = 0; mcps__is_array(required) && i < required->size; i++)
        MCPS__PUSH(user, mcps__ref, required->items[i]);
    return node->schema;
}

/* One choice for the whole schema, since several schemas may speak of the same property. */
const mcps_value *mcps__choose_keys(mcps__rewriter *r)
{
    mcps__renamer renamer = {mcps__rule_for(r->subject.profile, MCPS__FAULT_PROPERTY_NAME),
                             {"", 0},
                             mcps__trie_make(&r->doc->allocator)};
    mcps__buf found = mcps__buf_make(&r->doc->allocator);
    mcps__buf renamed = mcps__buf_make(&r->doc->allocator);

    if (!renamer.rule)
        return NULL;
    mcps__walk(r->doc, r->subject.links.root, NULL, collect_names, &found);

    const mcps_value *names = mcps__name_set(r->doc, mcps__take_array(r->doc, &found));
    for (size_t i = 0; i < mcps_count(names); i++)
        if (mcps__breaks_name_rule(renamer.rule, renamer.prefix, mcps_text(mcps_key_at(names, i))))
            MCPS__PUSH(&renamed, mcps__member, names->members[i]);
    for (size_t i = 0; renamed.size && i < mcps_count(names); i++)
        mcps__reserve_name(&renamer, mcps_text(mcps_key_at(names, i)));
    for (size_t i = 0; i < MCPS__LENGTH(&renamed, mcps__member); i++) {
        mcps__member *member = &MCPS__ITEMS(&renamed, mcps__member)[i];

        member->value = mcps__new_name(r->doc, &renamer, mcps_text(member->key));
    }
    mcps__doc_absorb(r->doc, &renamer.taken.nodes);
    return mcps__take_object(r->doc, &renamed);
}

static const mcps_value *new_key(mcps__site *site, const mcps_value *name, mcps__buf *back)
{
    const mcps__member *renamed = mcps__find_key(site->r->new_keys, name);

    if (!renamed)
        return name;
    MCPS__PUSH(back, mcps__member, {renamed->value, name});
    return renamed->value;
}

/* Renames a list's names, or an object's keys and the lists under them. */
static const mcps_value *with_new_keys(mcps__site *site, const mcps_value *value, mcps__buf *back)
{
    mcps__buf parts = mcps__buf_make(&site->r->doc->allocator);

    for (size_t i = 0; i < mcps_count(value); i++) {
        const mcps_value *child = mcps_at(value, i);

        if (mcps__is_array(value))
            MCPS__PUSH(&parts, mcps__ref, new_key(site, child, back));
        else
            MCPS__PUSH(&parts, mcps__member,
                       {new_key(site, mcps_key_at(value, i), back),
                        mcps__is_array(child) ? with_new_keys(site, child, back) : child});
    }
    return mcps__is_array(value) ? mcps__take_array(site->r->doc, &parts)
                                 : mcps__take_object(site->r->doc, &parts);
}

static void rename_keys(mcps__site *site)
{
    static const mcps__keyword naming[] = {MCPS__KW_PROPERTIES, MCPS__KW_REQUIRED,
                                           MCPS__KW_DEPENDENT_REQUIRED, MCPS__KW_DEPENDENT_SCHEMAS,
                                           MCPS__KW_DEPENDENCIES};
    mcps__buf back = mcps__buf_make(&site->r->doc->allocator);

    for (size_t i = 0; i < MCPS__COUNT(naming); i++) {
        size_t before = back.size;
        const mcps_value *renamed = site->node.present >> naming[i] & 1
                                        ? with_new_keys(site, site->node.values[naming[i]], &back)
                                        : NULL;

        if (back.size > before)
            mcps__site_set(site, naming[i], renamed);
    }
    const mcps_value *keys = mcps__take_object(site->r->doc, &back);
    if (!mcps_count(keys))
        return;
    for (size_t i = 0; i < keys->size; i++) {
        const mcps__member *source = mcps__find_key(site->source_properties, mcps_at(keys, i));
        mcps__site child =
            mcps__child_site(site, MCPS__KW_PROPERTIES, mcps_at(keys, i), MCPS__NOT_FOUND);

        child.origin = source ? source->value->span.data : site->origin;
        MCPS__EDIT(source ? &child : site, PROPERTY_NAME, MAPPED, "renamed a property");
    }
    mcps__site_note(site, MCPS__FAULT_PROPERTY_NAME,
                    K(PROPERTY_NAMES) | K(PATTERN_PROPERTIES) | K(ENUM) | K(CONST) | K(DEFAULT) |
                        K(EXAMPLES));
    mcps__site_map(site, "keys", keys);
}

static const mcps_value *properties_of(const mcps__site *site)
{
    return mcps__is_object(MCPS__VALUE(site, PROPERTIES)) ? MCPS__VALUE(site, PROPERTIES)
                                                          : &mcps__empty_object;
}

static void fit_undeclared(mcps__site *site)
{
    mcps_doc *doc = site->r->doc;
    const mcps_value *required = MCPS__VALUE(site, REQUIRED);
    const mcps_value *additional = MCPS__VALUE(site, ADDITIONAL_PROPERTIES);
    mcps__buf declared = mcps__buf_make(&doc->allocator);
    mcps__buf added = mcps__buf_make(&doc->allocator);

    for (size_t i = 0; i < mcps_count(required); i++) {
        if (mcps__find_key(properties_of(site), mcps_at(required, i)))
            MCPS__PUSH(&declared, mcps__ref, mcps_at(required, i));
        else
            MCPS__PUSH(&added, mcps__member,
                       {mcps_at(required, i),
                        mcps__is_object(additional) ? additional : &mcps__empty_object});
    }
    const mcps_value *kept = mcps__take_array(doc, &declared);
    const mcps_value *missing = mcps__take_object(doc, &added);
    if (!mcps_count(missing))
        return;
    if (site->r->knows_nullable) {
        mcps__site_note(site, MCPS__FAULT_UNDECLARED, K(REQUIRED));
        if (mcps_count(kept))
            mcps__site_set(site, MCPS__KW_REQUIRED, kept);
        return;
    }
    /* An object that named its keys only in `required` was open, and stays so. */
    if (!additional && !properties_of(site)->size && site->node.parent && site->r->closes)
        mcps__site_set(site, MCPS__KW_ADDITIONAL_PROPERTIES, &mcps__true);
    mcps__site_edit(site, MCPS__FAULT_UNDECLARED,
                    mcps__is_false(additional) || MCPS__VALUE(site, PATTERN_PROPERTIES)
                        ? MCPS_LOSS_LOSSY
                        : MCPS_LOSS_EXACT,
                    "declared the required names that had no schema");
    mcps__put_bytes(&added,
                    properties_of(site)->size ? (const void *)properties_of(site)->members : "",
                    properties_of(site)->size * sizeof(mcps__member));
    mcps__put_bytes(&added, missing->members, missing->size * sizeof(mcps__member));
    mcps__site_set(site, MCPS__KW_PROPERTIES, mcps__take_object(doc, &added));
}

/* Sets the schemas of a pair's key and value from what the site says of free keys. */
static void describe_pair(mcps__site *site, const mcps_value **key, const mcps_value **value)
{
    mcps_doc *doc = site->r->doc;
    const mcps_value *patterns = MCPS__VALUE(site, PATTERN_PROPERTIES);
    const mcps_value *names = MCPS__VALUE(site, PROPERTY_NAMES);
    const mcps_value *additional = MCPS__VALUE(site, ADDITIONAL_PROPERTIES);

    *key = mcps__pair(doc, "type", mcps__new_literal(doc, "string"));
    *value = mcps__is_object(additional) ? additional : &mcps__empty_object;
    if (mcps_count(patterns) == 1 && !mcps__is_object(additional)) {
        *key = mcps__with(doc, *key, "pattern", mcps_key_at(patterns, 0));
        *value = mcps_at(patterns, 0);
        if (!mcps__is_false(additional))
            MCPS__EDIT(site, MAP, NARROWER, "allowed only the keys that match the pattern");
    } else if (mcps_count(patterns)) {
        *value = &mcps__empty_object;
        mcps__site_note(site, MCPS__FAULT_MAP, K(PATTERN_PROPERTIES) | K(ADDITIONAL_PROPERTIES));
    }
    if (mcps__is_object(names) && !mcps_equal(names, *key))
        *key = mcps__pair(doc, "allOf", mcps__new_array(doc, (mcps__ref[]){*key, names}, 2));
}

static void make_pairs(mcps__site *site)
{
    mcps_doc *doc = site->r->doc;
    const mcps_value *least = MCPS__VALUE(site, MIN_PROPERTIES);
    const mcps_value *most = MCPS__VALUE(site, MAX_PROPERTIES);
    unsigned null = mcps__types_named(MCPS__VALUE(site, TYPE)) & MCPS__T_NULL;
    const mcps_value *key;
    const mcps_value *value;

    describe_pair(site, &key, &value);

    const mcps_value *pair = mcps__pair(doc, "type", mcps__new_literal(doc, "object"));
    pair = mcps__with(doc, pair, "properties",
                      mcps__with(doc, mcps__pair(doc, "key", key), "value", value));
    pair = mcps__with(
        doc, pair, "required",
        mcps__new_array(
            doc, (mcps__ref[]){mcps__new_literal(doc, "key"), mcps__new_literal(doc, "value")}, 2));
    if (site->r->closes)
        pair = mcps__with(doc, pair, "additionalProperties", &mcps__false);
    MCPS__EDIT(site, MAP, MAPPED, "replaced free keys by a list of pairs");
    mcps__site_drop(site, OF_FREE_KEYS | K(TYPE) | K(PROPERTIES) | K(MIN_PROPERTIES) |
                              K(MAX_PROPERTIES) |
                              (mcps_count(MCPS__VALUE(site, REQUIRED)) ? 0 : K(REQUIRED)));
    mcps__site_note(site, MCPS__FAULT_MAP, MCPS__CONSTRAINTS | K(DEFAULT) | K(EXAMPLES));
    mcps__site_set(site, MCPS__KW_TYPE, mcps__type_value(doc, MCPS__T_ARRAY | null));
    mcps__site_set(site, MCPS__KW_ITEMS, pair);
    if (least)
        mcps__site_set(site, MCPS__KW_MIN_ITEMS, least);
    if (most)
        mcps__site_set(site, MCPS__KW_MAX_ITEMS, most);
    mcps__site_map(site, "as", mcps__new_literal(doc, "pairs"));
}

/* Beside declared properties, the free keys go into one more property. */
static void gather_free_keys(mcps__site *site)
{
    mcps_doc *doc = site->r->doc;
    const mcps_value *map = mcps__with(doc, mcps__only(doc, site->node.schema, OF_FREE_KEYS),
                                       "type", mcps__new_literal(doc, "object"));
    mcps__buf text = mcps__buf_make(&doc->allocator);

    mcps__puts(&text, "other_properties");
    while (text.status == MCPS_OK && mcps__find_member(properties_of(site), mcps__buf_text(&text)))
        mcps__putc(&text, '_');

    const mcps_value *name = mcps__take_string(doc, &text);
    MCPS__EDIT(site, MAP, MAPPED, "gathered the free keys under one more property");
    mcps__site_drop(site, OF_FREE_KEYS);
    mcps__site_set(site, MCPS__KW_PROPERTIES,
                   mcps__with(doc, properties_of(site), mcps_text(name).data, map));
    mcps__site_set(site, MCPS__KW_ADDITIONAL_PROPERTIES, &mcps__false);
    mcps__site_map(site, "spread", name);
}

static void close_object(mcps__site *site)
{
    bool was_closed = mcps__is_false(MCPS__VALUE(site, ADDITIONAL_PROPERTIES));
    bool in_effect = !MCPS__VALUE(site, ADDITIONAL_PROPERTIES) &&
                     mcps__is_false(MCPS__VALUE(site, UNEVALUATED_PROPERTIES));

    if (!was_closed)
        mcps__site_edit(site, MCPS__FAULT_OPEN_OBJECT,
                        in_effect ? MCPS_LOSS_EXACT : MCPS_LOSS_NARROWER, "closed the object");
    mcps__site_drop(site, K(UNEVALUATED_PROPERTIES));
    mcps__site_note(site, MCPS__FAULT_MAP, K(PATTERN_PROPERTIES) | K(PROPERTY_NAMES));
    mcps__site_set(site, MCPS__KW_PROPERTIES, properties_of(site));
    mcps__site_set(site, MCPS__KW_ADDITIONAL_PROPERTIES, &mcps__false);
}

static void fit_free_keys(mcps__site *site)
{
    const mcps_value *additional = MCPS__VALUE(site, ADDITIONAL_PROPERTIES);
    bool is_free = mcps__has_free_keys(&site->node) || (site->r->is_typed && site->node.parent &&
                                                        !additional && !properties_of(site)->size);
    bool says_what = mcps_count(additional) || mcps_count(MCPS__VALUE(site, PATTERN_PROPERTIES));
    bool is_map = is_free && site->node.parent && !properties_of(site)->size;

    if (!site->r->is_typed) {
        if (MCPS__HAS(site, MAP)) {
            MCPS__EDIT(site, MAP, EXACT, "said that the object takes any keys");
            mcps__site_set(site, MCPS__KW_ADDITIONAL_PROPERTIES, &mcps__true);
        }
    } else if (is_map && (site->r->closes || says_what)) {
        make_pairs(site);
    } else if (site->r->closes && is_free && (says_what || !properties_of(site)->size)) {
        gather_free_keys(site);
    } else if (site->r->closes) {
        close_object(site);
    }
}

void mcps__fit_object(mcps__site *site)
{
    bool is_object = mcps__types_named(MCPS__VALUE(site, TYPE)) & MCPS__T_OBJECT;

    site->source_properties = MCPS__VALUE(site, PROPERTIES);
    if (MCPS__HAS(site, UNDECLARED) || (site->r->closes && is_object))
        fit_undeclared(site);
    if (is_object || !site->r->is_typed)
        fit_free_keys(site);
    if (mcps_count(site->r->new_keys))
        rename_keys(site);
}

static bool names_null(mcps__site *site, const mcps_value *schema, int hops)
{
    const mcps_value *branches =
        mcps_get(schema, "anyOf") ? mcps_get(schema, "anyOf") : mcps_get(schema, "oneOf");

    for (size_t i = 0; hops < MOST_HOPS && i < mcps_count(branches) && mcps__charge(site->r, NULL);
         i++)
        if (names_null(site, mcps_at(branches, i), hops + 1))
            return true;
    if (mcps_get(schema, "$ref") && hops < MOST_HOPS)
        return names_null(site, mcps__follow(&site->r->subject.links, mcps_get(schema, "$ref")),
                          hops + 1);
    return mcps_get(schema, "type") && (mcps__types_of(schema) & MCPS__T_NULL);
}

static const mcps_value *appended(mcps_doc *doc, const mcps_value *list, const mcps_value *item)
{
    mcps__buf items = mcps__buf_make(&doc->allocator);

    for (size_t i = 0; i < mcps_count(list); i++)
        if (!mcps_equal(mcps_at(list, i), item))
            MCPS__PUSH(&items, mcps__ref, mcps_at(list, i));
    MCPS__PUSH(&items, mcps__ref, item);
    return mcps__take_array(doc, &items);
}

static const mcps_value *or_null(mcps_doc *doc, const mcps_value *schema)
{
    const mcps_value *null = mcps__pair(doc, "type", mcps__new_literal(doc, "null"));
    unsigned types = mcps__types_named(mcps_get(schema, "type"));

    if (mcps_get(schema, "anyOf"))
        return mcps__with(doc, schema, "anyOf", appended(doc, mcps_get(schema, "anyOf"), null));
    if (!types || mcps_get(schema, "const"))
        return mcps__with(
            doc, mcps__only(doc, schema, K(TITLE) | K(DESCRIPTION)), "anyOf",
            mcps__new_array(
                doc, (mcps__ref[]){mcps__only(doc, schema, ~(K(TITLE) | K(DESCRIPTION))), null},
                2));
    schema = mcps__with(doc, schema, "type", mcps__type_value(doc, types | MCPS__T_NULL));
    return mcps_get(schema, "enum")
               ? mcps__with(doc, schema, "enum",
                            appended(doc, mcps_get(schema, "enum"), &mcps__null))
               : schema;
}

static void require_all(mcps__site *site)
{
    mcps_doc *doc = site->r->doc;
    const mcps_value *properties = properties_of(site);
    const mcps_value *required = mcps__name_set(doc, MCPS__VALUE(site, REQUIRED));
    mcps__rebuild rebuild = {doc, properties, NULL};
    mcps__buf names = mcps__buf_make(&doc->allocator);
    mcps__buf absent = mcps__buf_make(&doc->allocator);

    for (size_t i = 0; i < properties->size; i++) {
        mcps__member property = properties->members[i];

        MCPS__PUSH(&names, mcps__ref, property.key);
        if (mcps__find_key(required, property.key))
            continue;

        const mcps__member *source = mcps__find_key(site->source_properties, property.key);
        mcps__site child =
            mcps__child_site(site, MCPS__KW_PROPERTIES, property.key, MCPS__NOT_FOUND);
        child.origin = source ? source->value->span.data : site->origin;
        if (names_null(site, property.value, 0)) {
            MCPS__EDIT(&child, OPTIONAL, NARROWER,
                       "required a property that takes null, so it cannot be left out");
            continue;
        }
        MCPS__EDIT(&child, OPTIONAL, MAPPED, "required a property, with null for leaving it out");
        mcps__rebuild_set(&rebuild, i, or_null(doc, property.value));
        MCPS__PUSH(&absent, mcps__member, {property.key, &mcps__true});
    }
    const mcps_value *all = mcps__take_array(doc, &names);
    const mcps_value *optional = mcps__take_object(doc, &absent);
    if (mcps_count(all) > mcps_count(required)) {
        mcps__site_set(site, MCPS__KW_PROPERTIES, mcps__rebuild_finish(&rebuild));
        mcps__site_set(site, MCPS__KW_REQUIRED, all);
    }
    if (mcps_count(optional))
        mcps__site_map(site, "absent", optional);
}

static void drop_impossible_properties(mcps__site *site)
{
    const mcps_value *properties = properties_of(site);
    mcps__buf kept = mcps__buf_make(&site->r->doc->allocator);
    mcps__buf banned = mcps__buf_make(&site->r->doc->allocator);

    for (size_t i = 0; i < properties->size; i++) {
        if (mcps__is_false(properties->members[i].value))
            MCPS__PUSH(&banned, mcps__ref, properties->members[i].key);
        else
            MCPS__PUSH(&kept, mcps__member, properties->members[i]);
    }
    const mcps_value *left = mcps__take_object(site->r->doc, &kept);
    const mcps_value *gone = mcps__take_array(site->r->doc, &banned);
    const mcps_value *required =
        mcps_count(gone) ? mcps__name_set(site->r->doc, MCPS__VALUE(site, REQUIRED)) : NULL;
    bool is_closed = mcps__is_false(MCPS__VALUE(site, ADDITIONAL_PROPERTIES));
    if (!mcps_count(gone))
        return;
    mcps__site_edit(site, MCPS__FAULT_BOOLEAN, is_closed ? MCPS_LOSS_EXACT : MCPS_LOSS_LOSSY,
                    "removed properties that accept nothing");
    if (!is_closed)
        mcps__site_restate(site, mcps_cstr("must not have"), gone);
    mcps__site_set(site, MCPS__KW_PROPERTIES, left);
    for (size_t i = 0; i < gone->size; i++)
        if (mcps__find_key(required, gone->items[i]) &&
            (mcps__types_of(site->node.schema) == MCPS__T_OBJECT))
            mcps__site_load(site, &mcps__false);
}

void mcps__finish_object(mcps__site *site)
{
    if (!(site->node.holders & K(PROPERTIES)))
        return;
    if (MCPS__MENDS(site, BOOLEAN))
        drop_impossible_properties(site);
    if (MCPS__MENDS(site, OPTIONAL) && !mcps__site_is_void(site))
        require_all(site);
}
