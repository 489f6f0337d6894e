/* Finds the file that a command names, as this system does. */
#ifndef MCPL_PLATFORM_PROGRAMS_H
#define MCPL_PLATFORM_PROGRAMS_H

#include "platform/files.h"

typedef struct mcpl_program_search {
    const mcpl_files *files;
    mcps_str extensions; /* the value of PATHEXT, which only Windows reads; may be empty */
    mcpu_buf path;       /* of the program, once it is found */
} mcpl_program_search;

/* What a command's name leads to, from a directory that may be empty. */
mcpl_file_kind mcpl_find_program_in(mcpl_program_search *search, mcps_str directory, mcps_str name);

/* `directories` is the value of PATH. */
bool mcpl_find_program_on(mcpl_program_search *search, mcps_str directories, mcps_str name);

#endif
