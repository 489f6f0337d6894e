/* Which packages a launcher such as npx or uvx is about to fetch and run. */
#ifndef MCPC_OSV_PACKAGE_H
#define MCPC_OSV_PACKAGE_H

#include "base/text.h"

enum { MCPC__MAX_PACKAGES = 16 };

/* The texts are borrowed from the arguments. */
typedef struct mcpc__package {
    const char *ecosystem; /* as OSV spells it */
    mcps_str name;
    mcps_str version; /* empty unless it is exact */
} mcpc__package;

/* Returns how many it found. Paths, URLs and repositories are no registry's packages. */
size_t mcpc__launched_packages(mcpc__package out[MCPC__MAX_PACKAGES], const char *command,
                               const mcpc__strings *args);

#endif
