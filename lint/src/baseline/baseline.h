/* The findings that a project has accepted, as a file that holds none of their values. */
#ifndef MCPL_BASELINE_BASELINE_H
#define MCPL_BASELINE_BASELINE_H

#include "engine/identity.h"

typedef struct mcpl_baseline_entry {
    mcps_str file; /* from the baseline's folder */
    mcps_str hash;
    const mcps_value *value;
} mcpl_baseline_entry;

typedef struct mcpl_baseline {
    mcps_doc *doc;
    mcpu_buf entries; /* by file, and then by hash */
} mcpl_baseline;

/* Some of a baseline's entries. */
typedef struct mcpl_baseline_part {
    const mcpl_baseline_entry *entries;
    size_t count;
} mcpl_baseline_part;

/* read.c */

/* Copies the bytes. The baseline is to be disposed of either way. */
mcps_status mcpl_baseline_read(mcpl_baseline *out, mcps_str bytes, const mcps_allocator *allocator,
                               mcps_error *error);
void mcpl_baseline_dispose(mcpl_baseline *baseline);

mcpl_baseline_part mcpl_baseline_all(const mcpl_baseline *baseline);
mcpl_baseline_part mcpl_baseline_of_file(const mcpl_baseline *baseline, mcps_str file);

/* The entries of one file that have a hash. */
mcpl_baseline_part mcpl_baseline_with_hash(mcpl_baseline_part part, mcps_str hash);

/* write.c */

/* The entries of a new baseline, each as its line. Zeroed, it has none. */
typedef struct mcpl_baseline_draft {
    mcpu_buf lines; /* each ends with NUL */
    size_t count;
} mcpl_baseline_draft;

void mcpl_draft_add_finding(mcpl_baseline_draft *draft, mcps_str file,
                            const mcpl_diagnostic *finding);
void mcpl_draft_add_entry(mcpl_baseline_draft *draft, const mcpl_baseline_entry *entry);
void mcpl_put_baseline(mcpu_buf *out, const mcpl_baseline_draft *draft);

enum { MCPL_BASELINE_VERSION = 1 };

#endif
