/* `.mcp-lint.yaml`: reading and checking one, and what it says of a file. */
#ifndef MCPL_SETTINGS_SETTINGS_H
#define MCPL_SETTINGS_SETTINGS_H

#include "engine/linter.h"

#include "base/glob_index.h"

#define MCPL_SETTINGS_NAME ".mcp-lint.yaml"

/* In the order of mcpl_severity, and of the platforms' bits. */
#define MCPL_LEVELS "note warning error off"
#define MCPL_PLATFORMS "linux macos windows"

typedef struct mcpl_settings mcpl_settings;

/* `*out` is NULL if `faults` has a finding. The report is to be disposed of either way. The only
 * failure is MCPS_ERR_NOMEM. */
mcps_status mcpl_read_settings(mcpl_settings **out, mcpl_report *faults, mcpl_linter *linter,
                               const char *path, mcps_str bytes);
void mcpl_settings_free(mcpl_settings *settings);

enum { MCPL_CONDITION_COUNT = 3 };

/* Entries of `ignore`, each filed under its path, or else its tool, or else its rule. */
typedef struct mcpl_ignore_index {
    mcps__glob_index by_condition[MCPL_CONDITION_COUNT];
    bool has_all; /* an entry has none of the three */
} mcpl_ignore_index;

/* The settings, which it borrows, as they apply to one file. */
typedef struct mcpl_file_settings {
    bool is_excluded;
    unsigned platforms;
    const mcps_value *targets; /* a list, as above */
    mcpu_buf layers;           /* the root and the overrides that apply, the last one winning */
    mcpl_ignore_index ignores_here; /* the entries whose `file` is this one */
    mcpu_buf policies;              /* as mcpl_linter takes them */
    mcps_doc *arena;
} mcpl_file_settings;

/* `settings` may be NULL, and `path` is relative to their directory. The result is to be disposed
 * of either way. */
mcps_status mcpl_file_settings_init(mcpl_file_settings *out, const mcpl_settings *settings,
                                    mcps_str path, const mcps_allocator *allocator);
void mcpl_file_settings_dispose(mcpl_file_settings *applied);

/* Gives a finding its severity. False if it is switched off or ignored. */
bool mcpl_file_settings_keep(const mcpl_file_settings *applied, mcpl_diagnostic *finding);

#endif
