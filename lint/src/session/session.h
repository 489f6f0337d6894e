/* A session checks many files under one set of options. The command line and the public functions
 * are both built on it. */
#ifndef MCPL_SESSION_SESSION_H
#define MCPL_SESSION_SESSION_H

#include "engine/tokens.h"
#include "rules/dump/dump_lint.h"
#include "session/project.h"
#include "session/unused.h"
#include "settings/review.h"
#include "util/options.h"

/* Why something could not be checked. Its texts may quote any bytes. */
typedef struct mcpl_problem {
    const char *path; /* NULL for a wrong option */
    int os_error;     /* if not 0, the file could not be read, and nothing else is set */
    mcps_position position;
    const char *message;
    const char *hint; /* may be NULL */
} mcpl_problem;

/* A file that has been checked. It is all borrowed for one call. */
typedef struct mcpl_checked {
    const mcpl_report *report;
    const mcpl_subject *subject; /* NULL for a settings file */
    mcps_str bytes;
    bool has_sound_settings; /* faulty ones may have meant to silence a finding */
    mcps_str absolute_path;  /* with a subject */
} mcpl_checked;

typedef struct mcpl_observer {
    void (*on_problem)(void *user, const mcpl_problem *problem);
    void (*on_checked)(void *user, const mcpl_checked *file);
    void *user;
} mcpl_observer;

struct mcpl_session {
    const mcpu_arguments *arguments;
    mcpl_observer observer;
    mcpl_linter linter;
    mcpl_project_files settings;  /* of mcpl_settings */
    mcpl_project_files baselines; /* of mcpl_baseline */
    mcpl_usage usage;
    bool records_baseline;   /* so that none applies */
    mcps__trie ignored;      /* paths inside the next directory that its walk leaves out */
    mcps_config *config;     /* of --config */
    mcpl_dump_linter totals; /* how the tools of all files have fared under each target */
};

/* options.c */

/* The rows that a session reads. A command lists the tables that it takes. */
extern const mcpu_option mcpl_dialect_options[], mcpl_variable_options[], mcpl_machine_options[],
    mcpl_target_options[], mcpl_settings_options[], mcpl_baseline_options[];

#define MCPL_LOSS_NAMES "exact mapped narrower lossy"

/* Borrows the arguments. False after a problem. It is to be disposed of either way. */
bool mcpl_session_start(mcpl_session *session, const mcpu_arguments *arguments, mcpl_files files,
                        mcpl_observer observer);
void mcpl_session_dispose(mcpl_session *session);

/* Reads a config's model, with the session's dialect and variables. */
mcps_status mcpl_session_read_config(mcps_config **out, mcpl_session *session, const char *path,
                                     mcps_str bytes, mcps_error *error);

/* session.c */

typedef struct mcpl_file_counts {
    bool is_directory;
    size_t checked;
    size_t excluded; /* by the settings */
} mcpl_file_counts;

/* Checks a file, or the configs under a directory. `content`, unless it is NULL, stands in for what
 * the file holds. */
mcpl_file_counts mcpl_session_visit(mcpl_session *session, const char *path,
                                    const mcps_str *content);

/* These two tell the observer of a failure, and then return false. `error` may be NULL if only
 * memory can have run out. */
bool mcpl_session_read(mcpl_session *session, mcpu_buf *out, const char *path, size_t limit);
bool mcpl_session_note(mcpl_session *session, mcps_status status, const char *path,
                       const mcps_error *error);

#endif
