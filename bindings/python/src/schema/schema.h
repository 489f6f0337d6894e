/* The parts of mcpschema._schema. mcpschema/_schema.pyi gives each function's signature. */
#ifndef MCPY_SCHEMA_H
#define MCPY_SCHEMA_H

#include "common/common.h"

extern PyMethodDef mcpy_normalize_methods[];
extern PyMethodDef mcpy_adapt_methods[];
extern PyMethodDef mcpy_validate_methods[];
extern PyMethodDef mcpy_tool_methods[];
extern PyMethodDef mcpy_config_methods[];
extern PyMethodDef mcpy_dump_methods[];
extern PyMethodDef mcpy_lint_methods[];

/* dump.c */

/* Indexes a dump: bytes, or any envelope as dicts and lists. It starts zeroed, and is to be closed
 * after a failure too. The caller keeps `source` alive. */
typedef struct mcpy_dump {
    mcpy_input input; /* unused for bytes */
    mcps_dump *dump;
} mcpy_dump;

bool mcpy_open_dump(mcpy_dump *out, PyObject *source);
void mcpy_close_dump(mcpy_dump *dump);

#endif
