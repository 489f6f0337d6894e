/* Works out what a target should hold. Both files go through the converter into the target's
 * dialect, so two spellings of one meaning give the same draft, and are no difference. */
#ifndef MCPL_SYNC_MERGER_H
#define MCPL_SYNC_MERGER_H

#include "convert/converter.h"

/* One server of the source, and the target's of that name. */
typedef struct mcpl_merger {
    mcpl_converter *source;
    mcpl_converter *target;
    mcps_doc *doc;
    const mcpl_drafted *wanted;
    const mcpl_drafted *found; /* for a new server, one with no fields */

    bool changes_transport;
    uint64_t changed;                    /* MCPS__FIELD_BIT() of the fields to write */
    mcps__ref values[MCPS__FIELD_COUNT]; /* for those; NULL removes one */
} mcpl_merger;

/* fields.c */

/* Decides the second part. False if the server needs a secret that may not be copied. */
bool mcpl_merge_fields(mcpl_merger *m);
void mcpl_change(mcpl_merger *m, mcps_field field, const mcps_value *value);

/* The target's value as it is written; NULL if it has none. */
const mcps_value *mcpl_found(const mcpl_merger *m, mcps_field field);

/* True if the source's file could switch this server off, and does not. */
bool mcpl_is_meant_on(const mcpl_merger *m);

/* Tells why a secret of the source is not written, given what the target has in its place. */
void mcpl_report_withheld(mcpl_merger *m, const mcps_value *secret, const mcps_value *own,
                          const char *instead);
void mcpl_report_lifted(mcpl_merger *m, const mcpl_setting *setting);

/* names.c: variables and headers, name by name, across the keys that can hold them. */
void mcpl_merge_names(mcpl_merger *m);

/* entry.c */

/* The target's entry with the changes made; the same value if there are none. */
const mcps_value *mcpl_merged_entry(mcpl_merger *m);

/* Sets a member of what need not be a mapping yet, or removes it for NULL. */
const mcps_value *mcpl_with_member(mcps_doc *doc, const mcps_value *object, const char *key,
                                   const mcps_value *value);

#endif
