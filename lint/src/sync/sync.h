/* Brings the servers of one client's file into line with another file's, in memory. */
#ifndef MCPL_SYNC_SYNC_H
#define MCPL_SYNC_SYNC_H

#include "config/config.h"
#include "engine/linter.h"

typedef struct mcpl_sync_request {
    mcps_config *source;          /* read without variables */
    const mcps__dialect *dialect; /* the target's */
    mcps_str bytes;               /* the target's; without data if the file is missing */
    bool prunes;
    bool copies_secrets;
} mcpl_sync_request;

/* None of its messages holds a value. */
typedef struct mcpl_synced {
    bool differs;
    bool is_behind;        /* it differs in a way that only a person can mend */
    mcpu_buf bytes;        /* the new file, if it differs */
    mcpu_buf changes;      /* of const char *, such as "add `github`" */
    mcpl_report in_source; /* what is not carried */
    mcpl_report in_target; /* what it loses, or keeps against the source */
} mcpl_synced;

/* False for a source in which no list of servers is found, and by which all would be pruned. */
bool mcpl_can_sync_from(const mcps_config *source);

/* The result is to be disposed of after a failure too. `error` explains each failure but a lack of
 * memory, and is placed in the target. */
mcps_status mcpl_sync(mcpl_synced *out, mcpl_linter *linter, const mcpl_sync_request *request,
                      mcps_error *error);
void mcpl_synced_dispose(mcpl_synced *synced);

#endif
