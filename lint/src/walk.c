#include "walk.h"

#include "recognise.h"
#include "system.h"

#include <errno.h>

typedef struct walker {
    mcps__buf path;
    mcpl_walk_visit *visit;
    void *user;
} walker;

static void walk_directory(walker *w);

static void walk_entry(walker *w, mcps_str name)
{
    mcps__put(&w->path, name);

    const char *path = mcps__buf_cstr(&w->path);
    bool is_directory = false;
    int failure = w->path.status == MCPS_OK ? mcpl_probe_directory(path, &is_directory) : ENOMEM;
    if (failure) {
        w->visit(w->user, path, failure);
    } else if (!is_directory) {
        if (mcps__is_config_path(path) && mcpl_is_regular_file(path))
            w->visit(w->user, path, 0);
    } else if (!mcps__in(name, ".git node_modules")) {
        mcps__putc(&w->path, '/');
        walk_directory(w);
    }
}

/* The path is empty, or ends with a slash. */
static void walk_directory(walker *w)
{
    mcps__buf listing = mcps__buf_make(NULL);
    mcps__buf names = mcps__buf_make(NULL);
    size_t size = w->path.size;
    const char *path = size ? mcps__buf_cstr(&w->path) : ".";
    int failure = mcpl_list_directory(&listing, path);
    mcps_str rest = mcps__buf_text(&listing);

    for (mcps_str name; mcps__next_word(&rest, "/", &name);)
        MCPS__PUSH(&names, mcps_str, name);
    if (failure || names.status != MCPS_OK)
        w->visit(w->user, path, failure ? failure : ENOMEM);
    mcps__buf_sort(&names, sizeof(mcps_str), mcps__by_text);
    for (size_t i = 0; i < MCPS__LENGTH(&names, mcps_str) && w->path.status == MCPS_OK; i++) {
        w->path.size = size;
        walk_entry(w, MCPS__ITEMS(&names, mcps_str)[i]);
    }
    mcps__buf_dispose(&names);
    mcps__buf_dispose(&listing);
}

void mcpl_walk(const char *directory, mcpl_walk_visit *visit, void *user)
{
    walker w = {mcps__buf_make(NULL), visit, user};

    if (!mcps__in(mcps_cstr(directory), ". ./"))
        mcps__putf(&w.path, "%s%s", directory,
                   mcps__ends_nocase(mcps_cstr(directory), "/") ? "" : "/");
    if (w.path.status == MCPS_OK)
        walk_directory(&w);
    else
        visit(user, directory, ENOMEM);
    mcps__buf_dispose(&w.path);
}
