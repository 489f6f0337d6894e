/* Fits one schema to a model provider, for a host that does not turn calls back. */
#ifndef MCPSCHEMA_FIT_H
#define MCPSCHEMA_FIT_H

#include <mcpschema/normalize.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * As mcps_adapt(), for a tool's input schema alone. The result has no edits.
 *
 * @param out  Receives a new reference that keeps `doc`, the owner of `schema`, alive.
 * @return MCPS_ERR_VALUE for an unknown target, and for a schema that cannot be rewritten, needs an
 *         edit worse than `max_loss`, or whose calls would have to go through mcps_restore().
 */
MCPS_API mcps_status mcps_fit_schema(mcps_doc **out, mcps_doc *doc, const mcps_value *schema,
                                     const char *target, mcps_loss max_loss, mcps_error *error);

#ifdef __cplusplus
}
#endif

#endif
