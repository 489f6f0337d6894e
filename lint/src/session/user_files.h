/* The configs that clients keep for one user, outside any project. */
#ifndef MCPL_SESSION_USER_FILES_H
#define MCPL_SESSION_USER_FILES_H

#include "dialects/dialect.h"
#include "platform/files.h"

/* All that the search knows of a machine. */
typedef struct mcpl_machine {
    unsigned system;                           /* MCPS__LINUX, MCPS__MACOS or MCPS__WINDOWS */
    const char *(*variable)(const char *name); /* NULL if it is unset */
    mcpl_files files;
} mcpl_machine;

mcpl_machine mcpl_this_machine(void);

/* Empty if no variable names it. */
mcps_str mcpl_home_of(const mcpl_machine *machine);

/* `dialect` is NULL if `path` is a folder that could not be searched, for the reason `os_error`. */
typedef void mcpl_user_file_fn(void *user, const char *path, const mcps__dialect *dialect,
                               int os_error);

/* Reports each file once, in the order of the clients. `only`, unless it is NULL, keeps to the
 * files of that dialect's client. The only failure is MCPS_ERR_NOMEM. */
mcps_status mcpl_find_user_files(const mcpl_machine *machine, const mcps__dialect *only,
                                 mcpl_user_file_fn *report, void *user);

#endif
