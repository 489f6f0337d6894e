/* Finds the configs under a directory. */
#ifndef MCPL_SESSION_WALK_H
#define MCPL_SESSION_WALK_H

#include "base/trie.h"
#include "platform/files.h"

/* `failure` is 0 for a config, or the errno value of a directory that cannot be listed. */
typedef void mcpl_walk_visit(void *user, const char *path, int failure);

typedef struct mcpl_visitor {
    bool (*wants)(void *user, const char *path); /* a file that is no config by its name */
    mcpl_walk_visit *visit;
    void *user;
} mcpl_visitor;

/* Visits regular files with a config's name, in the byte order of each directory's names. Links to
 * directories are not followed, so the walk neither loops nor wanders out of the tree. It leaves
 * out installed packages, and the paths from `directory` that `ignored` has. */
void mcpl_walk(const mcpl_files *files, const mcps__trie *ignored, const char *directory,
               mcpl_visitor visitor);

#endif
