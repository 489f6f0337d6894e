#include "fuzz/sound.h"

#include "base/error.h"
#include "schema/links.h"
#include "schema/shape.h"

#include <mcpschema/tool.h>
#include <mcpschema/validate.h>

/* A chain or a fan of schemas for one value that passes these is as good as endless. */
enum { LONGEST_CHAIN = 64, MOST_IN_PLACE = 4096 };

bool mcpl_is_valid_input_schema(mcps_doc *doc, const mcps_value *schema, mcps_error *error)
{
    mcps_validator *validator;

    if (!mcps__string_is(mcps_get(schema, "type"), "object")) {
        mcps__fail(error, MCPS_ERR_VALUE, 0, "give it \"type\": \"object\"", "the input schema %s",
                   schema ? "does not have the type object" : "is missing");
        return false;
    }

    mcps_status status =
        mcps_validator_new(&validator, doc, schema, MCPS_DRAFT_2020_12, NULL, error);
    mcps_validator_free(validator);
    doc->out_of_memory |= status == MCPS_ERR_NOMEM;
    return status == MCPS_OK;
}

typedef struct search {
    mcps__links links;
    size_t steps;
    bool found;
} search;

static void descend(search *s, const mcps_value *schema, size_t depth)
{
    const uint64_t in_place =
        MCPS__APPLICATORS | MCPS__KW(DEPENDENT_SCHEMAS) | MCPS__KW(DEPENDENCIES);

    s->found |= depth > LONGEST_CHAIN || ++s->steps > MOST_IN_PLACE;
    for (size_t i = 0; !s->found && mcps__is_object(schema) && i < schema->size; i++) {
        const mcps_value *value = schema->members[i].value;
        mcps__keyword keyword = mcps__keyword_of(schema->members[i].key);
        unsigned holding = mcps__holding(keyword, value);

        if (!(in_place & (UINT64_C(1) << keyword)))
            continue;
        if (holding == MCPS__HOLDS_ONE)
            descend(s, value, depth + 1);
        else if (!holding)
            descend(s, mcps__follow(&s->links, value), depth + 1);
        else
            for (size_t c = 0; c < value->size; c++)
                descend(s, mcps_at(value, c), depth + 1);
    }
}

static const mcps_value *search_from(void *user, mcps__node *node)
{
    search *s = user;

    s->steps = 0;
    if (node->present & (MCPS__KW(REF) | MCPS__KW(DYNAMIC_REF) | MCPS__KW(RECURSIVE_REF)))
        descend(s, node->schema, 0);
    return node->schema;
}

bool mcpl_loops_in_place(mcps_doc *doc, const mcps_value *schema)
{
    search s = {.links = {doc, schema}};

    mcps__walk(doc, schema, NULL, search_from, &s);
    return s.found;
}

/* Up to 2025-11-25 the protocol has an object under each name of the root's `properties`. */
static bool is_sound_schema(mcps_doc *doc, const mcps_value *schema)
{
    const mcps_value *properties = mcps_get(schema, "properties");

    for (size_t i = 0; i < mcps_count(properties); i++)
        if (!mcps__is_object(mcps_at(properties, i)))
            return false;
    return mcpl_is_valid_input_schema(doc, schema, NULL) && !mcpl_loops_in_place(doc, schema);
}

bool mcpl_is_sound_tool(mcps_doc *doc, const mcps_value *tool)
{
    const mcps_value *output = mcps_get(tool, "outputSchema");

    return !doc->out_of_memory && mcps_get(tool, "name") && mcps_tool_name(tool) &&
           is_sound_schema(doc, mcps_get(tool, "inputSchema")) &&
           (mcps__is_nothing(output) || is_sound_schema(doc, output));
}

bool mcpl_is_sound_dump(mcps_doc *doc, const mcps_value *dump)
{
    const mcps_value *tools = mcps_get(dump, "tools");

    if (!mcps__is_array(tools) || tools->size == 0)
        return false;
    for (size_t i = 0; i < tools->size; i++) {
        if (!mcpl_is_sound_tool(doc, tools->items[i]))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (mcps_equal(mcps_tool_name(tools->items[earlier]), mcps_tool_name(tools->items[i])))
                return false;
    }
    return true;
}
