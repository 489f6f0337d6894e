/* Checked settings with their lists indexed, so that a file or a finding is tried against the few
 * entries that may be for it. */
#ifndef MCPL_SETTINGS_INDEX_H
#define MCPL_SETTINGS_INDEX_H

#include "settings/settings.h"

/* The root of the settings, or one of its overrides. */
typedef struct mcpl_layer {
    const mcps_value *value;
    mcps__glob_index excludes;
    mcps__glob_index ignores_by_file;
    mcpl_ignore_index ignores_everywhere;
} mcpl_layer;

struct mcpl_settings {
    mcps_doc *file;
    mcps_doc *doc; /* derived from the file's; it holds this struct and the layers */
    mcpl_layer *layers;
    size_t layer_count;
    mcps__glob_index overrides; /* of mcpl_layer */
    mcps__glob_index dialects;  /* of the members of `dialects` */
    /* Of mcpl_settings *, which it owns: all that it extends, each once, the first to apply first.
     */
    mcpu_buf bases;
};

/* The bases, and last the settings themselves; NULL past those. */
const mcpl_settings *mcpl_settings_at(const mcpl_settings *settings, size_t index);

/* Keeps `file`, which has passed its checks, alive. NULL without memory. */
mcpl_settings *mcpl_index_settings(mcps_doc *file);

/* Adds to `items`, a vector of pointers, the item of each glob that matches a relative path or a
 * directory on the way to it. An item may come more than once. */
void mcpl_find_by_path(mcpu_buf *items, const mcps__glob_index *index, mcps_str path);

mcpl_ignore_index mcpl_ignore_index_make(const mcps_allocator *allocator);
void mcpl_ignore_index_dispose(mcpl_ignore_index *index);

/* `arena` must outlive the index, and notes a lack of memory. */
void mcpl_ignore_index_add(mcpl_ignore_index *index, mcps_doc *arena, const mcps_value *entry);

/* An entry that the finding fits, or NULL. */
const mcps_value *mcpl_ignore_index_find(const mcpl_ignore_index *index,
                                         const mcpl_diagnostic *finding);

#endif
