/* What `mcp-lint fuzz` takes for valid, in what it sends and in what comes back. A failed
 * allocation is noted in `doc`, which also takes scratch values. */
#ifndef MCPL_FUZZ_SOUND_H
#define MCPL_FUZZ_SOUND_H

#include "base/value.h"

/* An input schema has the type object, is valid in its draft, and has references that resolve.
 * `error` may be NULL. */
bool mcpl_is_valid_input_schema(mcps_doc *doc, const mcps_value *schema, mcps_error *error);

/* True if references can bring a validator back to a schema without going into the value. */
bool mcpl_loops_in_place(mcps_doc *doc, const mcps_value *schema);

/* A named MCP tool whose schemas are valid and have no such loop. */
bool mcpl_is_sound_tool(mcps_doc *doc, const mcps_value *tool);

/* {"tools": [...]}, with at least one tool, all sound and no two of one name. */
bool mcpl_is_sound_dump(mcps_doc *doc, const mcps_value *dump);

#endif
