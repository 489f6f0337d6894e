/* Whether a rewritten schema still declares the parameters of the original. */
#ifndef MCPL_FUZZ_PARAMETERS_H
#define MCPL_FUZZ_PARAMETERS_H

#include "schema/pointer.h"

/* The way to the first parameter that `after` has lost, with `*` for an array's items; or NULL.
 * References and combinators are seen through, and a name that providers refuse may
 * give way to a new one. */
const mcps__path *mcpl_lost_parameter(mcps_doc *doc, const mcps_value *before,
                                      const mcps_value *after);

#endif
