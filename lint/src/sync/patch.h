/* Edits a file's text until it reads as a wanted value, and leaves every other byte alone. */
#ifndef MCPL_SYNC_PATCH_H
#define MCPL_SYNC_PATCH_H

#include "dialects/dialect.h"

/* As mcps_config_read() parses, but a file with only comments and spaces has a null root. */
mcps_status mcpl_read_for_patch(mcps_doc **out, mcps_str bytes, const mcps__dialect *dialect,
                                const mcps_allocator *allocator, mcps_error *error);

/* Writes the new bytes, in the encoding of `doc`. They have been read back and compared with
 * `wanted`; MCPS_ERR_VALUE if no edit was found that passes. */
mcps_status mcpl_patch(mcpu_buf *out, mcps_doc *doc, const mcps__dialect *dialect,
                       const mcps_value *wanted);

#endif
