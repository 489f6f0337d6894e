/* The HTTP headers in which a 2026-07-28 request repeats parts of its body. */
#ifndef MCPC_PROTOCOL_HEADERS_H
#define MCPC_PROTOCOL_HEADERS_H

#include "base/json.h"

bool mcpc__is_header_name(mcps_str name);

/* Adds "Mcp-Name: ..." if the method has a name or a URI to repeat. */
void mcpc__add_name_header(mcpc__strings *headers, const char *method, const mcps_value *params);

/* Adds "Mcp-Param-X: ..." for each argument that the tool's schema marks with `x-mcp-header`. */
void mcpc__add_param_headers(mcpc__strings *headers, const mcps_value *schema,
                             const mcps_value *arguments);

/* Why a schema's `x-mcp-header` marks make its tool invalid; static, and NULL if they do not. */
const char *mcpc__header_marks_fault(const mcps_value *schema);

#endif
