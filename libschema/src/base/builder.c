#include <mcpschema/build.h>

#include "base/value.h"

struct mcps_builder {
    mcps_doc *doc; /* which holds this struct */
};

typedef struct tagged {
    mcps_value value;
    void *tag;
} tagged;

_Static_assert(sizeof(mcps__member) == 2 * sizeof(mcps__ref), "parts are taken as members");

mcps_builder *mcps_builder_new(const mcps_allocator *allocator)
{
    mcps_doc *doc = mcps__doc_new(allocator);
    mcps_builder *builder = doc ? mcps__alloc(doc, sizeof *builder) : NULL;

    if (builder)
        builder->doc = doc;
    else
        mcps_doc_release(doc);
    return builder;
}

static inline mcps_value *new_tagged(mcps_doc *doc, mcps_kind kind, size_t size, void *tag)
{
    tagged *made = mcps__alloc(doc, sizeof *made);

    if (!made)
        return NULL;
    *made = (tagged){{.kind = (uint8_t)kind, .flags = MCPS__TAGGED, .size = (uint32_t)size}, tag};
    return &made->value;
}

const mcps_value *mcps_build_scalar(mcps_builder *builder, mcps_kind kind, mcps_str text, void *tag)
{
    mcps_value *value = builder ? new_tagged(builder->doc, kind, text.size, tag) : NULL;

    if (!value)
        return NULL;
    if (kind == MCPS_STRING) {
        value->text = text.data;
        return value;
    }
    value->text = mcps__copy(builder->doc, text).data;
    return builder->doc->out_of_memory ? NULL : value;
}

const mcps_value *mcps_build_container(mcps_builder *builder, mcps_kind kind,
                                       const mcps_value *const *parts, size_t count, void *tag)
{
    if (!builder)
        return NULL;

    const mcps_value *plain = kind == MCPS_OBJECT
                                  ? mcps__new_object(builder->doc, (const void *)parts, count / 2)
                                  : mcps__new_array(builder->doc, parts, count);
    mcps_value *value = plain ? new_tagged(builder->doc, kind, plain->size, tag) : NULL;
    if (value && kind == MCPS_OBJECT)
        value->members = plain->members;
    else if (value)
        value->items = plain->items;
    if (value)
        value->item_kinds = plain->item_kinds;
    return value;
}

mcps_status mcps_builder_finish(mcps_doc **out, mcps_builder *builder, const mcps_value *root)
{
    return mcps__doc_finish(out, builder ? builder->doc : NULL, root, MCPS_OK);
}

void *mcps_tag_of(const mcps_value *value)
{
    return value && (value->flags & MCPS__TAGGED) ? ((const tagged *)value)->tag : NULL;
}
