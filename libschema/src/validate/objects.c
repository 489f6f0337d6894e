/* The keywords for objects. */
#include "validate/evaluation.h"

static const mcps__member *look_up(const mcps__frame *f, const mcps_value *object,
                                   const mcps_value *key)
{
    mcps__spend(f->run, 1 + key->size / 16);
    return mcps__find_key(object, key);
}

static bool check_member(const mcps__frame *f, const mcps__compiled *node, size_t index)
{
    mcps__mark(f, index, index + 1);
    return mcps__apply_to_child(f, node, index);
}

static bool check_declared(const mcps__frame *f, const mcps__clause *clause, size_t index)
{
    const mcps__member *declared = look_up(f, clause->value, f->instance->members[index].key);

    return !declared || check_member(f, clause->list[declared - clause->value->members], index);
}

static bool check_patterned(const mcps__frame *f, const mcps__clause *clause, size_t index)
{
    mcps_str name = mcps_text(f->instance->members[index].key);
    bool valid = true;

    for (size_t i = 0; i < clause->value->size && mcps__goes_on(f, valid); i++)
        if (mcps__search(f, clause->patterns[i], name))
            valid &= check_member(f, clause->list[i], index);
    return valid;
}

static bool check_additional(const mcps__frame *f, const mcps__clause *clause, size_t index)
{
    const mcps__clause *declared = mcps__clause_of(f->node, MCPS__KW_PROPERTIES);
    const mcps__clause *patterned = mcps__clause_of(f->node, MCPS__KW_PATTERN_PROPERTIES);
    const mcps_value *key = f->instance->members[index].key;

    if (declared && look_up(f, declared->value, key))
        return true;
    for (size_t i = 0; patterned && i < patterned->value->size; i++)
        if (mcps__search(f, patterned->patterns[i], mcps_text(key)))
            return true;
    return check_member(f, clause->schema, index);
}

static bool check_name(const mcps__frame *f, const mcps__clause *clause, size_t index)
{
    const mcps_value *key = f->instance->members[index].key;
    mcps__path path = {f->path, mcps_text(key)};
    mcps__frame at_member = *f;

    at_member.path = &path;
    return mcps__try(f, clause->schema, key) ||
           mcps__violate_quoting(&at_member, clause->keyword, "this property's name must match ",
                                 clause->value, "");
}

static bool each_member(const mcps__frame *f, const mcps__clause *clause,
                        bool (*check)(const mcps__frame *, const mcps__clause *, size_t))
{
    bool valid = mcps__spend(f->run, f->instance->size / 4);

    for (size_t i = 0; i < f->instance->size && mcps__goes_on(f, valid); i++)
        valid &= check(f, clause, i);
    return valid;
}

static bool check_present(const mcps__frame *f, mcps__keyword keyword, const mcps_value *names)
{
    const char *why = keyword == MCPS__KW_REQUIRED ? "" : ", which another of its properties needs";
    bool valid = true;

    for (size_t i = 0; i < names->size && mcps__goes_on(f, valid); i++)
        if (!look_up(f, f->instance, names->items[i]))
            valid =
                mcps__violate_quoting(f, keyword, "must have the property ", names->items[i], why);
    return valid;
}

static bool check_dependent(const mcps__frame *f, const mcps__clause *clause, size_t index)
{
    const mcps__member *entry = look_up(f, clause->value, f->instance->members[index].key);

    if (!entry)
        return true;
    if (mcps__is_array(entry->value))
        return check_present(f, clause->keyword, entry->value);
    return mcps__apply(f, clause->list[entry - clause->value->members]);
}

bool mcps__check_object(const mcps__frame *f, const mcps__clause *clause)
{
    switch (clause->keyword) {
    case MCPS__KW_PROPERTIES:
        return each_member(f, clause, check_declared);
    case MCPS__KW_PATTERN_PROPERTIES:
        return each_member(f, clause, check_patterned);
    case MCPS__KW_ADDITIONAL_PROPERTIES:
        return each_member(f, clause, check_additional);
    case MCPS__KW_PROPERTY_NAMES:
        return each_member(f, clause, check_name);
    case MCPS__KW_DEPENDENCIES:
    case MCPS__KW_DEPENDENT_REQUIRED:
    case MCPS__KW_DEPENDENT_SCHEMAS:
        return each_member(f, clause, check_dependent);
    case MCPS__KW_REQUIRED:
        return check_present(f, clause->keyword, clause->value);
    case MCPS__KW_MIN_PROPERTIES:
    case MCPS__KW_MAX_PROPERTIES:
        return mcps__check_count(f, clause, f->instance->size);
    default:
        return true;
    }
}
