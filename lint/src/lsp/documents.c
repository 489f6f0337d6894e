/* The texts that the editor has open. */
#include "lsp/workspace.h"

#include "dialects/recognise.h"
#include "util/encoding.h"
#include "util/utf8.h"

mcpl_document *mcpl_document_at(const mcpl_workspace *workspace, size_t index)
{
    return index < MCPU_LENGTH(&workspace->documents, mcpl_document)
               ? &MCPU_ITEMS(&workspace->documents, mcpl_document)[index]
               : NULL;
}

mcpl_document *mcpl_document_named(const mcpl_workspace *workspace, mcps_str uri)
{
    mcpl_document *document;

    for (size_t i = 0; (document = mcpl_document_at(workspace, i)) != NULL; i++)
        if (mcpu_same(mcpu_buf_text(&document->uri), uri))
            break;
    return document;
}

static bool starts_with_drive(mcps_str path)
{
    return mcpu_is_lower(mcpu_lower(mcpu_byte(path, 0))) && mcpu_byte(path, 1) == ':';
}

bool mcpl_put_uri_path(mcpu_buf *out, mcps_str uri, bool is_windows)
{
    bool is_file = mcpu_starts_nocase(uri, "file:");
    mcps_str path = mcpu_from(uri, mcpu_find_any(uri, ":") + 1);
    size_t start = out->size;

    path = mcpu_slice(path, 0, mcpu_find_any(path, "?#"));
    if (mcpu_starts(path, "//")) {
        mcps_str host = mcpu_before(mcpu_from(path, 2), '/');
        bool is_local = !host.size || mcpu_is_nocase(host, "localhost");

        /* On Windows another host is a share, unless it is a drive that lacks the third slash. */
        if (is_local || !is_file || !is_windows)
            path = mcpu_from(path, 2 + host.size);
        else if (starts_with_drive(host))
            path = mcpu_from(path, 2);
        is_file &= is_local || is_windows;
    }
    mcpu_put_percent_decoded(out, path);
    path = mcpu_from(mcpu_buf_text(out), start);
    if (is_windows && mcpu_starts(path, "/") && starts_with_drive(mcpu_from(path, 1))) {
        memmove(out->data + start, path.data + 1, --path.size);
        mcpu_truncate(out, out->size - 1);
    }
    if (!memchr(path.data, '\0', path.size))
        return is_file;
    mcpu_truncate(out, start);
    return false;
}

/* The command line checks whatever it is given, but an editor may send any file, and a README can
 * quote a config. */
static bool has_config_name(const char *path)
{
    return mcps__is_json_name(path) || mcps__is_yaml_name(path) || mcps__is_toml_name(path) ||
           mcps__is_config_path(path);
}

static void find_path(mcpl_workspace *workspace, mcpl_document *document, mcps_str language)
{
    mcpl_files files = mcpl_workspace_files(workspace);
    mcpu_buf *path = &document->path;
    bool is_file = mcpl_put_uri_path(path, mcpu_buf_text(&document->uri), mcpl_is_on_windows());
    bool has_name = has_config_name(mcpu_buf_cstr(path));

    language = mcpu_before(language, '.');
    document->may_be_ours = has_name || mcpu_in(language, "json jsonc yaml toml");
    if (is_file)
        mcpl_files_put_absolute(&files, &document->real_path, mcpu_buf_text(path));
    else if (!has_name && document->may_be_ours)
        mcpu_putf(path, ".%.*s", MCPU_SHOW(language));
}

/* A lone surrogate becomes U+FFFD, which is as wide in every encoding. */
static void replace(mcpu_buf *text, size_t start, size_t end, mcps_str with)
{
    size_t tail = text->size - end;

    if (!mcpu_grow(text, with.size + 1))
        return;
    memmove(text->data + start + with.size, text->data + end, tail);
    for (size_t at = 0; at < with.size;) {
        char *to = text->data + start + at;
        uint32_t point = mcpu_next_point(with, &at);

        mcpu_encode_point(to, mcpu_is_surrogate(point) ? MCPU_REPLACEMENT : point);
    }
    mcpu_truncate(text, start + with.size + tail);
}

static void set_version(mcpl_document *document, const mcps_value *identifier)
{
    const mcps_value *version = mcps_get(identifier, "version");

    mcpu_truncate(&document->version, 0);
    if (mcps__is_kind(version, MCPS_INTEGER))
        mcpu_put(&document->version, mcps_text(version));
}

static bool has_memory(mcpl_workspace *workspace, const mcpl_document *document)
{
    workspace->out_of_memory |= document->uri.status || document->path.status ||
                                document->real_path.status || document->text.status ||
                                document->version.status;
    return !workspace->out_of_memory;
}

mcpl_document *mcpl_document_open(mcpl_workspace *workspace, const mcps_value *item)
{
    const mcps_value *uri = mcps_get(item, "uri");
    const mcps_value *text = mcps_get(item, "text");
    mcpl_document *document = mcpl_document_named(workspace, mcps_text(uri));

    if (!mcps__is_string(uri) || !mcps__is_string(text))
        return NULL;
    if (!document) {
        mcpu_buf empty = mcpu_buf_make(&workspace->allocator);
        size_t count = MCPU_LENGTH(&workspace->documents, mcpl_document);

        MCPU_PUSH(&workspace->documents, mcpl_document, {empty, empty, empty, empty, empty});
        document = mcpl_document_at(workspace, count);
        workspace->out_of_memory |= !document;
        if (!document)
            return NULL;
        mcpu_put(&document->uri, mcps_text(uri));
        find_path(workspace, document, mcps_text(mcps_get(item, "languageId")));
    }
    set_version(document, item);
    replace(&document->text, 0, document->text.size, mcps_text(text));
    return has_memory(workspace, document) ? document : NULL;
}

void mcpl_document_close(mcpl_workspace *workspace, mcpl_document *document)
{
    mcpu_buf *all = &workspace->documents;

    mcpu_buf_dispose(&document->uri);
    mcpu_buf_dispose(&document->path);
    mcpu_buf_dispose(&document->real_path);
    mcpu_buf_dispose(&document->text);
    mcpu_buf_dispose(&document->version);
    *document = MCPU_ITEMS(all, mcpl_document)[MCPU_LENGTH(all, mcpl_document) - 1];
    all->size -= sizeof *document;
}

static bool apply(mcpu_buf *text, const mcps_value *change, mcpl_units units)
{
    const mcps_value *range = mcps_get(change, "range");
    const mcps_value *with = mcps_get(change, "text");
    size_t ends[2] = {0, text->size};
    mcpl_cursor cursor = {mcpu_buf_text(text), units};

    for (size_t i = 0; i < 2 && !mcps__is_nothing(range); i++) {
        if (!mcpl_cursor_to_json(&cursor, mcps_get(range, i ? "end" : "start")))
            return false;
        ends[i] = cursor.offset;
    }

    bool is_reversed = ends[0] > ends[1];
    if (mcps__is_string(with))
        replace(text, ends[is_reversed], ends[!is_reversed], mcps_text(with));
    return mcps__is_string(with);
}

bool mcpl_document_change(mcpl_workspace *workspace, mcpl_document *document,
                          const mcps_value *params, mcpl_units units)
{
    const mcps_value *changes = mcps_get(params, "contentChanges");
    bool is_sound = mcps__is_array(changes);

    set_version(document, mcps_get(params, "textDocument"));
    for (size_t i = 0; is_sound && i < changes->size; i++)
        is_sound = apply(&document->text, changes->items[i], units);
    return has_memory(workspace, document) && is_sound;
}
