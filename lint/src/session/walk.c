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

/* Which of a folder's subfolders are entered. */
typedef enum reach {
    ALL_FOLDERS,
    CLIENT_FOLDERS, /* in a Python environment */
    NO_LINKS        /* behind a link: clients' folders, unless they are links too */
} reach;

static void walk_directory(walker *w, reach limit);

static void enter(walker *w, reach limit)
{
    if (w->depth == DEEPEST) {
        w->has_given_up = true;
        w->visitor.visit(w->visitor.user, mcpu_buf_cstr(&w->path), ELOOP);
        return;
    }
    mcpu_putc(&w->path, '/');
    w->depth++;
    walk_directory(w, limit);
    w->depth--;
}

static void walk_entry(walker *w, mcps_str name, reach limit)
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
    } else if (is_directory) {
        if (limit == ALL_FOLDERS ? !mcpu_in(name, ".git node_modules")
                                 : mcps__is_client_folder(path))
            enter(w, limit);
    } else if (mcps__is_config_path(path) || mcpu_is(name, MCPL_SETTINGS_NAME) ||
               w->visitor.wants(w->visitor.user, path)) {
        if (mcpl_files_has_regular(w->files, path))
            w->visitor.visit(w->visitor.user, path, 0);
    } else if (limit != NO_LINKS && mcpu_starts(name, ".") && mcps__is_client_folder(path) &&
               mcpl_files_kind(w->files, path) == MCPL_DIRECTORY) {
        /* The client follows this link, so its files must not go unchecked. */
        enter(w, NO_LINKS);
    }
}

static bool is_python_environment(const mcpu_buf *names)
{
    for (size_t i = 0; i < MCPU_LENGTH(names, mcps_str); i++)
        if (mcpu_in(MCPU_ITEMS(names, mcps_str)[i], "pyvenv.cfg conda-meta"))
            return true;
    return false;
}

/* The path is empty, or ends with a slash. */
static void walk_directory(walker *w, reach limit)
{
    mcpu_buf listing = mcpu_buf_make(NULL);
    mcpu_buf names = mcpu_buf_make(NULL);
    size_t size = w->path.size;
    const char *path = size ? mcpu_buf_cstr(&w->path) : ".";
    int failure = mcpl_files_list_sorted(w->files, &names, &listing, path);

    if (failure)
        w->visitor.visit(w->visitor.user, path, failure);
    if (limit == ALL_FOLDERS && w->depth && is_python_environment(&names))
        limit = CLIENT_FOLDERS;
    for (size_t i = 0; i < MCPU_LENGTH(&names, mcps_str) && !w->path.status && !w->has_given_up;
         i++) {
        w->path.size = size;
        walk_entry(w, MCPU_ITEMS(&names, mcps_str)[i], limit);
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
        walk_directory(&w, ALL_FOLDERS);
    else
        visitor.visit(visitor.user, directory, ENOMEM);
    mcpu_buf_dispose(&w.path);
}
