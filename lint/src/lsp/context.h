/* What a place in a config is, in the terms of its dialect's table. */
#ifndef MCPL_LSP_CONTEXT_H
#define MCPL_LSP_CONTEXT_H

#include "lsp/features.h"
#include "lsp/outline.h"

typedef enum mcpl_level {
    MCPL_IN_UNKNOWN,
    MCPL_IN_PARENT, /* on the way to the mapping that has the root key */
    MCPL_IN_HOLDER, /* that mapping */
    MCPL_IN_PROJECTS,
    MCPL_IN_SERVERS,
    MCPL_IN_SETTING /* an entry, or something under it or beside the root key */
} mcpl_level;

typedef struct mcpl_meaning {
    mcpl_level level;
    mcps_str way;             /* the keys that still lead to the holder, dotted */
    const mcps__key *key;     /* of the setting or the list that it is in; NULL for an entry */
    const mcps__key *section; /* that this key lies under, or NULL */
    const mcps__key *keys;    /* those that it may have */
    bool is_item;
    bool is_in_entry;
    size_t entry;
} mcpl_meaning;

typedef struct mcpl_context {
    const mcps__dialect *dialect;
    mcpl_outline outline;
    mcpl_meaning meaning; /* of the place's node */
} mcpl_context;

/* False outside a config. `outline.nodes` is to be disposed of either way. */
bool mcpl_find_context(mcpl_context *out, const mcpl_request *request);

/* True if the document has keys at its top, and none could lead to the dialect's servers. */
bool mcpl_has_only_foreign_keys(const mcpl_check_job *job, const mcps__dialect *dialect);

/* Of the key that is at the place. */
mcpl_meaning mcpl_meaning_of_key(const mcpl_context *context);

/* describe.c: none of these quotes the document. */

/* Writes the words that a key takes, each followed by a space. */
void mcpl_put_words(mcpu_buf *out, const mcps__dialect *dialect, const mcps__key *key);
void mcpl_put_key_type(mcpu_buf *out, const mcps__key *key);

/* What a setting means, and what the client does with it, as paragraphs. */
void mcpl_put_key_help(mcpu_buf *out, const mcps__dialect *dialect, const mcpl_meaning *setting);

#endif
