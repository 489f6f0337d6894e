/* The bridge to jansson, for hosts that hold their JSON as json_t. */
#ifndef MCPSCHEMA_JANSSON_H
#define MCPSCHEMA_JANSSON_H

#include <mcpschema/normalize.h>

#include <jansson.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Copies `json` into a new document. MCPS_ERR_LIMIT if it nests too deep, as a cycle does. */
MCPS_API mcps_status mcps_from_jansson(mcps_doc **out, const json_t *json,
                                       const mcps_allocator *allocator);

/**
 * Copies a value into a new reference, released with json_decref(). An integer beyond json_int_t
 * becomes the nearest real.
 *
 * @return MCPS_ERR_VALUE for what jansson cannot hold: a lone surrogate, or a number that is not
 *         a finite double.
 */
MCPS_API mcps_status mcps_to_jansson(json_t **out, const mcps_value *value);

/**
 * As mcps_normalize(), from and to json_t. `schema` is never modified.
 *
 * @param out    Receives a new reference: `schema` itself when there was nothing to do.
 * @param edits  If not NULL, receives a new array of {"pointer", "rule", "label", "message"}.
 */
MCPS_API mcps_status mcps_normalize_jansson(json_t **out, json_t **edits, json_t *schema,
                                            unsigned steps);

#ifdef __cplusplus
}
#endif

#endif
