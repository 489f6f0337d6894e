/* The settings and the baseline that apply to a file. Each is read, and its faults told, once. */
#ifndef MCPL_SESSION_PROJECT_H
#define MCPL_SESSION_PROJECT_H

#include "settings/settings.h"

typedef struct mcpl_project_file {
    char *path;    /* absolute */
    void *content; /* NULL if it is faulty or cannot be read */
} mcpl_project_file;

typedef struct mcpl_project_files {
    mcps__trie places; /* from a path to a place in `loaded` */
    mcpu_buf loaded;   /* of mcpl_project_file */
} mcpl_project_files;

/* Where a file stands in its project. */
typedef struct mcpl_project_place {
    mcpu_buf absolute;
    mcpu_buf within;               /* the path that the settings' globs are matched with */
    const char *settings_path;     /* NULL if there are none */
    const mcpl_settings *settings; /* NULL too if they are faulty */
} mcpl_project_place;

/* These three return false after a problem, which the session's observer has heard of. */

/* The place is to be disposed of either way. */
bool mcpl_find_project_place(mcpl_project_place *out, mcpl_session *session, const char *path);
void mcpl_project_place_dispose(mcpl_project_place *place);

/* Sets `accepted`, and notes for the session that those entries have had their turn. */
bool mcpl_find_accepted(mcpl_file_settings *applied, mcpl_session *session,
                        const mcpl_project_place *place);

/* Reads the files that the options name, whether or not anything will be checked. */
bool mcpl_load_named_files(mcpl_session *session);

/* Checks a settings file and what it extends, with their faults as findings. */
void mcpl_check_settings(mcpl_session *session, const char *path, const mcps_str *content);

/* That of `--dialect`, or else of the settings' `dialects`; or NULL. */
const struct mcps__dialect *mcpl_given_dialect(mcpl_session *session, const char *path);

#endif
