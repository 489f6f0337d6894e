/* What the steps of mcpl_sync() share. */
#ifndef MCPL_SYNC_SYNCER_H
#define MCPL_SYNC_SYNCER_H

#include "sync/merger.h"
#include "sync/sync.h"

typedef struct mcpl_syncer {
    const mcpl_sync_request *request;
    mcpl_synced *out;
    mcps_config *config; /* the target */
    mcps_doc *doc;
    mcpl_converter source;
    mcpl_converter target;
    mcps__trie places;      /* from a name to the first of the target's drafts that has it */
    mcps__trie sourced;     /* the names that are not pruned */
    mcps__trie switched_on; /* the names to take off the list of those that are off */
    mcps__ref *entries;     /* for each of the target's servers; NULL removes it */
    mcpl_named added;
    mcpl_named listed_off;
    mcpl_named inputs;
} mcpl_syncer;

/* servers.c: the first two fill in `entries` and the lists after it. */

void mcpl_match_servers(mcpl_syncer *s);
void mcpl_prune(mcpl_syncer *s);
void mcpl_note_change(mcpl_syncer *s, const char *verb, mcps_str name, const char *detail);

/* root.c */

/* `fresh` is the root of a new file, which has the texts that the client requires there. */
const mcps_value *mcpl_new_root(mcpl_syncer *s, const mcps_value *fresh);

#endif
