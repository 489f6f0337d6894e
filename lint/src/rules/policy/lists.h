/* The allow and deny lists of all the policies that apply to a file, added up. */
#ifndef MCPL_RULES_POLICY_LISTS_H
#define MCPL_RULES_POLICY_LISTS_H

#include "base/glob_index.h"
#include "rules/policy/names.h"

/* The keys of the lists, by mcpl_kind. */
extern const char *const mcpl_kind_keys[MCPL_KIND_COUNT];

typedef struct mcpl_list {
    bool is_given; /* even if it is empty */
    bool denies;
    mcps__glob_index index;
} mcpl_list;

/* Adds up one list of `side`, which is "allow" or "deny". `arena` must outlive it. */
mcpl_list mcpl_list_make(mcps_doc *arena, const mcpu_buf *policies, const char *side,
                         mcpl_kind kind);

static inline void mcpl_list_dispose(mcpl_list *list)
{
    mcps__glob_index_dispose(&list->index);
}

/* An entry that covers the name, as it is written; NULL if there is none. */
const mcps_value *mcpl_list_find(const mcpl_list *list, mcps_doc *arena, const mcpl_name *name);

/* `globs` has spaces between them, and may be NULL. */
bool mcpl_matches_any(const char *globs, mcps_str text);

#endif
