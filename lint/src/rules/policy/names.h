/* One spelling for each host, package, image and command, so that a list's entry and what a config
 * names can be compared. */
#ifndef MCPL_RULES_POLICY_NAMES_H
#define MCPL_RULES_POLICY_NAMES_H

#include "base/value.h"

typedef enum mcpl_kind {
    MCPL_HOSTS,
    MCPL_PACKAGES,
    MCPL_IMAGES,
    MCPL_COMMANDS,
    MCPL_KIND_COUNT,
    MCPL_ANY_KIND = MCPL_KIND_COUNT
} mcpl_kind;

/* In an entry, each part may be a glob, and an empty `version` or `registry` stands for any. */
typedef struct mcpl_name {
    mcps_str name;
    mcps_str place;    /* the host of an image or a repository; `.` for a package on disk */
    mcps_str version;  /* or a port, or a tag; empty if it is not known */
    mcps_str digest;   /* of an image */
    mcps_str registry; /* of a package: `npm` or `pypi` */
    mcps_str path;     /* of a command that is written with one */
    bool is_unclear;   /* it is malformed, or programs may read it in different ways */
} mcpl_name;

/* The texts lie in `arena`, which also records a lack of memory. */

/* hosts.c: a host with or without a port; an address, as a browser reads it. `*end` is where the
 * part of the address that decides its host ends. */
mcpl_name mcpl_host_name(mcps_doc *arena, mcps_str text);
mcpl_name mcpl_address_name(mcps_doc *arena, mcps_str text, const char *ends, size_t *end);

/* names.c */
mcpl_name mcpl_name_of_kind(mcps_doc *arena, mcpl_kind kind, mcps_str text);

/* In lower case, with each run of `-`, `_` and `.` as one `-`, as PyPI compares names. */
mcps_str mcpl_folded(mcps_doc *arena, mcps_str name);

#endif
