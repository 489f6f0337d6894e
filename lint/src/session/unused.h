/* Finds the entries of `ignore` and of baselines that have silenced nothing. */
#ifndef MCPL_SESSION_UNUSED_H
#define MCPL_SESSION_UNUSED_H

#include "session/project.h"

/* Zeroed, nothing has been checked. */
typedef struct mcpl_usage {
    mcps__trie entries; /* from the address of each entry that has had its turn, to how it fared */
    mcps__trie walked;  /* the absolute paths of folders */
} mcpl_usage;

void mcpl_usage_dispose(mcpl_usage *usage);

/* These two return false without memory. */
bool mcpl_note_usage(mcpl_usage *usage, const mcpl_project_place *place,
                     const mcpl_file_settings *applied, const mcpl_report *report);
bool mcpl_note_walk(mcpl_usage *usage, const mcpl_files *files, const char *directory);

/* Gives the observer a report for each settings file and baseline that has such entries. An entry
 * counts only if all the files that it is for have been checked. */
void mcpl_report_unused(mcpl_session *session);

#endif
