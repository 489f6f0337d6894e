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
    bool prunes;
    bool keeps_address; /* it cannot be carried, so only restrictions are, and none is lifted */

    bool doubts_source; /* it seems mistyped, so what it lacks is not removed */
    bool changes_transport;
    bool is_refused;                     /* for a secret that may not be copied */
    bool is_behind;                      /* a value differs, and has to stay */
    uint64_t changed;                    /* MCPS__FIELD_BIT() of the fields to write */
    mcps__ref values[MCPS__FIELD_COUNT]; /* for those; NULL removes one */
} mcpl_merger;

#define MCPL_BIT(field) MCPS__FIELD_BIT(MCPS_FIELD_##field)
#define MCPL_APPROVALS (MCPL_BIT(TRUST) | MCPL_BIT(APPROVE_ALL) | MCPL_BIT(APPROVAL_MODE))
#define MCPL_TOOL_LISTS (MCPL_BIT(INCLUDE) | MCPL_BIT(EXCLUDE) | MCPL_BIT(APPROVED_TOOLS))
#define MCPL_SETS (MCPL_TOOL_LISTS | MCPL_BIT(OAUTH_SCOPES))

/* fields.c */

/* Works out `changed` and `values`, unless it sets `is_refused`. */
void mcpl_merge_fields(mcpl_merger *m);
void mcpl_change(mcpl_merger *m, mcps_field field, const mcps_value *value);

/* The target's value as it is written; NULL if it has none. */
const mcps_value *mcpl_found(const mcpl_merger *m, mcps_field field);

/* The same through the converter, where the target's server could be drafted. */
const mcps_value *mcpl_found_meaning(const mcpl_merger *m, mcps_field field);

/* Once the address has been merged. */
bool mcpl_changes_host(const mcpl_merger *m);

/* True if the source's client reads a key for one of these fields. */
bool mcpl_source_has_key(const mcpl_merger *m, uint64_t fields);

/* restrictions.c */

bool mcpl_is_subset(mcpl_merger *m, const mcps_value *part, const mcps_value *whole);

/* Changes a field, and reports a restriction that this lifts. Where the source's restrictions
 * cannot all be carried, the target's stay instead. */
void mcpl_change_with_care(mcpl_merger *m, mcps_field field, const mcps_value *wanted);

/* After the fields: the on and off switch, and what the new restrictions do to those that stay. */
void mcpl_settle_restrictions(mcpl_merger *m);

/* True if the source's file could switch this server off, and does not. */
bool mcpl_is_meant_on(const mcpl_merger *m);
void mcpl_report_lifted(mcpl_converter *target, const mcpl_setting *setting);

/* stand_ins.c: what a target has in place of a secret or of a variable. */

/* Tells why a secret of the source is not written. `own` is the target's value, if it has one, and
 * `instead` says what happens if not. */
void mcpl_report_withheld(mcpl_merger *m, const mcps_value *secret, const mcps_value *own,
                          const char *instead);
void mcpl_report_kept_reference(mcpl_merger *m, const mcps_value *secret);

/* Notes a literal secret of the target, in or below a setting that is removed or replaced. */
void mcpl_report_lost_secrets(mcpl_merger *m, const mcpl_setting *setting);

/* True if `own` is the same as `secret` in all the text around the credential. */
bool mcpl_stands_in_for(const mcpl_merger *m, const mcps_value *own, const mcps_value *secret);

/* True if `own` asks the user for what `wanted` takes from the environment. */
bool mcpl_asks_instead(const mcpl_merger *m, const mcps_value *own, const mcps_value *wanted);

/* The list with the target's own items in those places; NULL if it lacks one for a secret. */
const mcps_value *mcpl_with_stand_ins(mcpl_merger *m, const mcps_value *list,
                                      const mcps_value *found);

/* For a server that is left out: true if the two differ in more than their variables. */
bool mcpl_is_stale(const mcps_server *found, const mcps_server *wanted);

/* names.c: variables and headers, name by name, across the keys that can hold them. */
void mcpl_merge_names(mcpl_merger *m);

/* entry.c */

/* The target's entry with the changes made; the same value if there are none. */
const mcps_value *mcpl_merged_entry(mcpl_merger *m);

/* Sets a member of what need not be a mapping yet, or removes it for NULL. */
const mcps_value *mcpl_with_member(mcps_doc *doc, const mcps_value *object, const char *key,
                                   const mcps_value *value);

#endif
