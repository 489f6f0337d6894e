/* `.mcp-lint.yaml`: reading and checking one, and what it says of a file. */
#ifndef MCPL_SETTINGS_H
#define MCPL_SETTINGS_H

#include "lint.h"

#define MCPL_SETTINGS_NAME ".mcp-lint.yaml"

/* In the order of mcpl_severity, and of the platforms' bits. */
#define MCPL_LEVELS "note warning error off"
#define MCPL_PLATFORMS "linux macos windows"

/* `*out` is NULL if `faults` has a finding. The report is to be disposed of either way. The only
 * failure is MCPS_ERR_NOMEM. */
mcps_status mcpl_read_settings(mcps_doc **out, mcpl_report *faults, mcpl_linter *linter,
                               const char *path, mcps_str bytes);

/* Where a list is expected, its only item may stand alone. */
static inline size_t mcpl_item_count(const mcps_value *list)
{
    return mcps__is_array(list) ? list->size : !mcps__is_nothing(list);
}

static inline const mcps_value *mcpl_item_at(const mcps_value *list, size_t index)
{
    return mcps__is_array(list) ? list->items[index] : list;
}

/* The settings as they apply to one file, whose document it borrows. */
typedef struct mcpl_policy {
    bool is_excluded;
    unsigned platforms;
    const mcps_value *targets; /* a list, as above */
    mcps__buf severities;      /* of mcps__ref: mappings, the last one winning */
    mcps__buf ignores;         /* of mcps__ref: the entries that are for this file */
} mcpl_policy;

/* `settings` may be NULL, and `path` is relative to their directory. The policy is to be disposed
 * of either way. */
mcps_status mcpl_policy_init(mcpl_policy *out, const mcps_doc *settings, mcps_str path,
                             const mcps_allocator *allocator);
void mcpl_policy_dispose(mcpl_policy *policy);

/* Gives a finding its severity. False if it is switched off or ignored. */
bool mcpl_policy_keeps(const mcpl_policy *policy, mcpl_diagnostic *finding);

#endif
