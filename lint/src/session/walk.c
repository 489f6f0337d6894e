#include "session/walk.h"

#include "engine/file_type.h"
#include "settings/settings.h"

#include <errno.h>

/* A host's callback may follow links, and so lead round in a circle. */
enum { DEEPEST = 200 };

typedef struct walker {
    const mcpl_files *files;
    const mcps__trie *ignored;
    mcpu_buf path;
    mcpl_visitor visitor;
    size_t top_size; /* of the path that the walk began with */
    size_t depth;
    bool has_given_up;
} walker;

static void walk_directory(walker *w);

static void walk_entry(walker *w, mcps_str name)
{
    mcpu_put(&w->path, name);

    const char *path = mcpu_buf_cstr(&w->path);
    bool is_directory = false;
    int failure = w->path.status == MCPS_OK
                      ? mcpl_files_probe_directory(w->files, path, &is_directory)
                      : ENOMEM;
    if (mcps__trie_get(w->ignored, mcpu_from(mcpu_buf_text(&w->path), w->top_size)) !=
        MCPU_NOT_FOUND)
        return;
    if (failure) {
        w->visitor.visit(w->visitor.user, path, failure);
    } else if (!is_directory) {
        if ((mcps__is_config_path(path) || mcpu_is(name, MCPL_SETTINGS_NAME) ||
             w->visitor.wants(w->visitor.user, path)) &&
            mcpl_files_has_regular(w->files, path))
            w->visitor.visit(w->visitor.user, path, 0);
    } else if (w->depth == DEEPEST) {
        w->has_given_up = true;
        w->visitor.visit(w->visitor.user, path, ELOOP);
    } else if (!mcpu_in(name, ".git node_modules")) {
        mcpu_putc(&w->path, '/');
        w->depth++;
        walk_directory(w);
        w->depth--;
    }
}

/* The path is empty, or ends with a slash. */
static void walk_directory(walker *w)
{
    mcpu_buf listing = mcpu_buf_make(NULL);
    mcpu_buf names = mcpu_buf_make(NULL);
    size_t size = w->path.size;
    const char *path = size ? mcpu_buf_cstr(&w->path) : ".";
    int failure = mcpl_files_list(w->files, &listing, path);
    mcps_str rest = mcpu_buf_text(&listing);
    bool is_python_environment = false;

    for (mcps_str name; mcpu_next_word(&rest, "/", &name);) {
        is_python_environment |= w->depth && mcpu_in(name, "pyvenv.cfg conda-meta");
        if (!mcpu_in(name, ". .."))
            MCPU_PUSH(&names, mcps_str, name);
    }
    if (is_python_environment)
        names.size = 0;
    if (failure || names.status != MCPS_OK)
        w->visitor.visit(w->visitor.user, path, failure ? failure : ENOMEM);
    mcpu_buf_sort(&names, sizeof(mcps_str), mcpu_by_text);
    for (size_t i = 0; i < MCPU_LENGTH(&names, mcps_str) && !w->path.status && !w->has_given_up;
         i++) {
        w->path.size = size;
        walk_entry(w, MCPU_ITEMS(&names, mcps_str)[i]);
    }
    mcpu_buf_dispose(&names);
    mcpu_buf_dispose(&listing);
}

void mcpl_walk(const mcpl_files *files, const mcps__trie *ignored, const char *directory,
               mcpl_visitor visitor)
{
    walker w = {files, ignored, mcpu_buf_make(NULL), visitor};

    mcpl_put_folder(&w.path, mcps_cstr(directory));
    if (mcpu_is(mcpu_buf_text(&w.path), "./"))
        mcpu_truncate(&w.path, 0);
    w.top_size = w.path.size;
    if (w.path.status == MCPS_OK)
        walk_directory(&w);
    else
        visitor.visit(visitor.user, directory, ENOMEM);
    mcpu_buf_dispose(&w.path);
}
