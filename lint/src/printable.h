/* Text from a file or a command line, on its way to a terminal. */
#ifndef MCPL_PRINTABLE_H
#define MCPL_PRINTABLE_H

#include "base/buf.h"

/* Writes text with an escape for whatever could move the cursor, hide or reorder text, or is not
 * UTF-8. Returns about how many columns it takes. */
size_t mcpl_put_printable(mcps__buf *buf, mcps_str text);

#endif
