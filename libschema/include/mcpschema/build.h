/* Makes values straight from a host's own data, for bindings to which JSON text costs too much. */
#ifndef MCPSCHEMA_BUILD_H
#define MCPSCHEMA_BUILD_H

#include <mcpschema/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Nothing is checked: the caller keeps to UTF-8, JSON's spellings, string keys and MCPS_MAX_DEPTH.
 * Lack of memory gives NULL, which each function here takes, and mcps_builder_finish() reports.
 */
typedef struct mcps_builder mcps_builder;

MCPS_API mcps_builder *mcps_builder_new(const mcps_allocator *allocator);

/** `text` is what mcps_text() will give. A string's is not copied, and must outlast all results. */
MCPS_API const mcps_value *mcps_build_scalar(mcps_builder *builder, mcps_kind kind, mcps_str text,
                                             void *tag);

/** The `count` parts are an array's items, or an object's keys and values in turn. */
MCPS_API const mcps_value *mcps_build_container(mcps_builder *builder, mcps_kind kind,
                                                const mcps_value *const *parts, size_t count,
                                                void *tag);

/** Consumes the builder. `out` receives a new reference, or NULL after MCPS_ERR_NOMEM. */
MCPS_API mcps_status mcps_builder_finish(mcps_doc **out, mcps_builder *builder,
                                         const mcps_value *root);

/** The tag that a value was built with. NULL if it was read, or a transform made or changed it. */
MCPS_API void *mcps_tag_of(const mcps_value *value);

#ifdef __cplusplus
}
#endif

#endif
