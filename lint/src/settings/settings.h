/* `.mcp-lint.yaml`: reading and checking one, and what it says of a file. */
#ifndef MCPL_SETTINGS_SETTINGS_H
#define MCPL_SETTINGS_SETTINGS_H

#include "engine/linter.h"

#include "base/glob_index.h"
#include "baseline/baseline.h"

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

/* The same, with the files that it extends, which are read through the linter's. `faults` is of the
 * first file that has any. */
mcps_status mcpl_load_settings(mcpl_settings **out, mcpl_report *faults, mcpl_linter *linter,
                               const char *path, mcps_str bytes);

/* The value of a key at the top, from the last file that has it; or NULL. */
const mcps_value *mcpl_setting_named(const mcpl_settings *settings, const char *key);

enum { MCPL_CONDITION_COUNT = 3 };

/* Entries of `ignore`, each filed under its path, or else its tool, or else its rule. */
typedef struct mcpl_ignore_index {
    mcps__glob_index by_condition[MCPL_CONDITION_COUNT];
    const mcps_value *catch_all; /* an entry that has none of the three */
} mcpl_ignore_index;

/* The settings, which it borrows, as they apply to one file. */
typedef struct mcpl_file_settings {
    bool is_excluded;
    unsigned platforms;
    const mcps_value *targets; /* a list, as above */
    mcpu_buf layers;           /* the root and the overrides that apply, the last one winning */
    mcpl_ignore_index ignores_here;      /* the entries whose `file` is this one */
    mcpu_buf entries_here;               /* the same, as a vector of mcps__ref */
    const struct mcps__dialect *dialect; /* NULL unless `dialects` names the file */
    mcpl_baseline_part accepted;         /* these two are for the caller to set */
    bool disregards_comments;
    mcpu_buf policies; /* as mcpl_linter takes them */
    mcps_doc *arena;
} mcpl_file_settings;

/* `settings` may be NULL, and `path` is relative to their directory. The result is to be disposed
 * of either way. */
mcps_status mcpl_file_settings_init(mcpl_file_settings *out, const mcpl_settings *settings,
                                    mcps_str path, const mcps_allocator *allocator);
void mcpl_file_settings_dispose(mcpl_file_settings *applied);

/* NULL unless `dialects` names the file. It notes a lack of memory in `scratch`. */
const struct mcps__dialect *mcpl_settings_dialect(const mcpl_settings *settings, mcps_str path,
                                                  mcpu_buf *scratch);

/* Gives a finding its severity. False if its rule is switched off. */
bool mcpl_set_severity(const mcpl_file_settings *applied, mcpl_diagnostic *finding);

/* The entry of `ignore` that a finding fits, or NULL. */
const mcps_value *mcpl_ignored_by(const mcpl_file_settings *applied,
                                  const mcpl_diagnostic *finding);

#endif
