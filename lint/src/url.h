/* A URL's parts, cut as Python's urlparse() cuts them. None is checked. */
#ifndef MCPL_URL_H
#define MCPL_URL_H

#include "base/str.h"

typedef struct mcpl_url {
    mcps_str scheme;
    bool has_slashes; /* without `scheme://` the parts below are empty */
    mcps_str user;
    mcps_str password;
    mcps_str host; /* with its brackets, if it has any */
    mcps_str port;
    mcps_str rest; /* path, query and fragment */
} mcpl_url;

mcpl_url mcpl_split_url(mcps_str text);

bool mcpl_is_ipv6(mcps_str text);

#endif
