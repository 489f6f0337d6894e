/* The TOML reader. */
#ifndef MCPS_READ_TOML_H
#define MCPS_READ_TOML_H

#include "base/value.h"

/* Sets `*root` from the text of an opened document. A failure has an offset but no position. */
mcps_status mcps__parse_toml(mcps_doc *doc, const mcps_value **root, mcps_error *error);

#endif
