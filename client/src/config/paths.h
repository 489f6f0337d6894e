/* Paths as configs write them. Results are new strings, and NULL without memory. */
#ifndef MCPC_CONFIG_PATHS_H
#define MCPC_CONFIG_PATHS_H

#include "base/text.h"

/* Empty if the user has none. */
char *mcpc__home(void);

/* With a leading `~` or `~user` replaced. */
char *mcpc__expand_home(mcps_str path);

/* From `base`, or from the working directory if that is NULL; without `.` and empty names. */
char *mcpc__absolute(const char *base, const char *path);

/* Of an absolute path. */
mcps_str mcpc__directory_of(mcps_str path);
mcps_str mcpc__last_name(mcps_str path);

/* False for a pipe or a device, which could block whoever reads it. */
bool mcpc__is_regular_file(const char *path);

#endif
