/* From a config's bytes to another client's file. */
#ifndef MCPL_CONVERT_FILE_H
#define MCPL_CONVERT_FILE_H

#include "dialects/dialect.h"
#include "engine/linter.h"

typedef struct mcpl_conversion {
    const char *path;
    mcps_str bytes;
    const mcps__dialect *from; /* if NULL, it is filled in where the file tells */
    const mcps__dialect *to;
    const mcps_allocator *allocator;
} mcpl_conversion;

/* As mcpl_convert(). The losses borrow the path, and are to be disposed of after a
 * failure too. `error` explains each failure but a lack of memory. */
mcps_status mcpl_convert_file(mcpu_buf *out, mcpl_report *losses, mcpl_conversion *conversion,
                              mcps_error *error);

#endif
