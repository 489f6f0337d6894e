#include "lsp/workspace.h"

#include <errno.h>

enum { SPARE_ANSWERS = 256 };

/* What the session was told about a path. */
typedef struct answer {
    mcpu_buf path;
    mcpu_buf bytes;
    bool is_read; /* and not only looked for */
    int code;     /* as an mcpl_read_fn returns it */
} answer;

void mcpl_workspace_init(mcpl_workspace *workspace, mcpl_files disk,
                         const mcps_allocator *allocator)
{
    *workspace = (mcpl_workspace){disk, mcpu_allocator(allocator), mcpu_buf_make(allocator),
                                  mcpu_buf_make(allocator), mcps__trie_make(allocator)};
    workspace->disk.out_of_memory = &workspace->out_of_memory;
}

void mcpl_workspace_forget(mcpl_workspace *workspace)
{
    for (size_t i = 0; i < MCPU_LENGTH(&workspace->answers, answer); i++) {
        mcpu_buf_dispose(&MCPU_ITEMS(&workspace->answers, answer)[i].path);
        mcpu_buf_dispose(&MCPU_ITEMS(&workspace->answers, answer)[i].bytes);
    }
    mcpu_buf_dispose(&workspace->answers);
    mcps__trie_dispose(&workspace->places);
    workspace->places = mcps__trie_make(&workspace->allocator);
    workspace->usual_answers = 0;
}

void mcpl_workspace_dispose(mcpl_workspace *workspace)
{
    while (mcpl_document_at(workspace, 0))
        mcpl_document_close(workspace, mcpl_document_at(workspace, 0));
    mcpu_buf_dispose(&workspace->documents);
    mcpl_workspace_forget(workspace);
}

static bool is_same_path(mcps_str a, mcps_str b)
{
    return mcpl_is_on_windows() ? mcpu_same_nocase(a, b) : mcpu_same(a, b);
}

static const mcpl_document *document_for(mcpl_workspace *workspace, mcps_str path)
{
    mcpu_buf real = mcpu_buf_make(&workspace->allocator);
    mcpl_files files = mcpl_workspace_files(workspace);
    const mcpl_document *document;

    for (size_t i = 0; (document = mcpl_document_at(workspace, i)) != NULL; i++) {
        mcps_str other = mcpu_buf_text(&document->real_path);

        if (!other.size || !is_same_path(mcpl_name_of(other), mcpl_name_of(path)))
            continue;
        if (!real.size)
            mcpl_files_put_absolute(&files, &real, path);
        if (is_same_path(other, mcpu_buf_text(&real)))
            break;
    }
    workspace->out_of_memory |= mcpu_buf_finish(&real) != MCPS_OK;
    return document;
}

/* With no `out` it only asks what is there. */
static int ask(mcpl_workspace *workspace, mcpu_buf *out, const char *path)
{
    const mcpl_document *document = document_for(workspace, mcps_cstr(path));

    if (document) {
        if (out)
            mcpu_put(out, mcpu_buf_text(&document->text));
        return out && out->status ? ENOMEM : 0;
    }

    /* A pipe could block, and standard input is the editor's. */
    mcpl_file_kind kind = mcpl_files_kind(&workspace->disk, path);
    if (kind == MCPL_MISSING || kind == MCPL_SPECIAL || strcmp(path, "-") == 0)
        return ENOENT;
    if (kind != MCPL_DIRECTORY)
        return out ? mcpl_files_read(&workspace->disk, out, path, MCPS_MAX_DUMP_BYTES) : 0;

    int error = out ? mcpl_files_list(&workspace->disk, out, path) : 0;
    return error ? error : EISDIR;
}

/* NULL without memory. */
static answer *answer_for(mcpl_workspace *workspace, const char *path)
{
    size_t place = mcps__trie_get(&workspace->places, mcps_cstr(path));

    if (place == MCPU_NOT_FOUND) {
        answer fresh = {mcpu_buf_make(&workspace->allocator), mcpu_buf_make(&workspace->allocator),
                        .code = ask(workspace, NULL, path)};

        place = MCPU_LENGTH(&workspace->answers, answer);
        mcpu_puts(&fresh.path, path);
        if (fresh.path.status || !mcpu_buf_reserve(&workspace->answers, sizeof fresh) ||
            !mcps__trie_set(&workspace->places, mcps_cstr(path), place)) {
            mcpu_buf_dispose(&fresh.path);
            return NULL;
        }
        MCPU_PUSH(&workspace->answers, answer, fresh);
    }
    return &MCPU_ITEMS(&workspace->answers, answer)[place];
}

static int read_for_session(void *user, const char *path, const mcps_sink *sink)
{
    mcpl_workspace *workspace = user;
    answer *known = answer_for(workspace, path);

    if (!known)
        return ENOMEM;
    if (sink && !known->is_read) {
        known->is_read = true;
        known->code = ask(workspace, &known->bytes, path);
        workspace->has_read_file |= known->code == 0;
    }
    if (sink && known->bytes.size && !sink->write(sink->user, known->bytes.data, known->bytes.size))
        return ENOMEM;
    return known->code;
}

mcpl_files mcpl_workspace_files(mcpl_workspace *workspace)
{
    return (mcpl_files){read_for_session, workspace, &workspace->out_of_memory,
                        !workspace->disk.read};
}

bool mcpl_workspace_has_changed(mcpl_workspace *workspace)
{
    size_t count = MCPU_LENGTH(&workspace->answers, answer);
    mcpu_buf bytes = mcpu_buf_make(&workspace->allocator);

    /* Under --check-env each letter typed into a command looks up new paths. Too many answers count
     * as a change, so that the caller forgets them. */
    if (!workspace->usual_answers)
        workspace->usual_answers = count;

    bool has_changed = count > 2 * workspace->usual_answers + SPARE_ANSWERS;
    for (size_t i = 0; !has_changed && i < count; i++) {
        const answer *known = &MCPU_ITEMS(&workspace->answers, answer)[i];

        mcpu_truncate(&bytes, 0);
        has_changed =
            ask(workspace, known->is_read ? &bytes : NULL, known->path.data) != known->code ||
            !mcpu_same(mcpu_buf_text(&bytes), mcpu_buf_text(&known->bytes));
    }
    workspace->out_of_memory |= mcpu_buf_finish(&bytes) != MCPS_OK;
    return has_changed;
}
