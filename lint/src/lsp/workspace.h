/* The files as the user sees them: the editor's open documents, in front of the disk. It remembers
 * what a session has asked of them, so that it can tell when an answer has changed. */
#ifndef MCPL_LSP_WORKSPACE_H
#define MCPL_LSP_WORKSPACE_H

#include "base/trie.h"
#include "lsp/cursor.h"
#include "platform/files.h"

typedef struct mcpl_document {
    mcpu_buf uri;
    mcpu_buf path;
    mcpu_buf real_path; /* empty unless it is a file of this machine */
    mcpu_buf text;
    mcpu_buf version;  /* as JSON */
    bool may_be_ours;  /* by its name or its language */
    bool is_published; /* the editor holds a list of our diagnostics for it */
} mcpl_document;

typedef struct mcpl_workspace {
    mcpl_files disk;
    mcps_allocator allocator;
    mcpu_buf documents; /* of mcpl_document */
    mcpu_buf answers;
    mcps__trie places;    /* from a path to its place in `answers` */
    size_t usual_answers; /* how many there were after the session's first checks */
    bool has_read_file;   /* such as settings, a baseline or a `.env` */
    bool out_of_memory;
} mcpl_workspace;

void mcpl_workspace_init(mcpl_workspace *workspace, mcpl_files disk,
                         const mcps_allocator *allocator);
void mcpl_workspace_dispose(mcpl_workspace *workspace);

/* For a session. An answer stays the same until mcpl_workspace_forget(). */
mcpl_files mcpl_workspace_files(mcpl_workspace *workspace);
bool mcpl_workspace_has_changed(mcpl_workspace *workspace);
void mcpl_workspace_forget(mcpl_workspace *workspace);

/* documents.c: a pointer to a document is valid until any document is opened or closed. */

/* NULL past the last, and for a URI that is not open. */
mcpl_document *mcpl_document_at(const mcpl_workspace *workspace, size_t index);
mcpl_document *mcpl_document_named(const mcpl_workspace *workspace, mcps_str uri);

/* From a TextDocumentItem. NULL if that is faulty, or without memory. */
mcpl_document *mcpl_document_open(mcpl_workspace *workspace, const mcps_value *item);
void mcpl_document_close(mcpl_workspace *workspace, mcpl_document *document);

/* Applies the parameters of `textDocument/didChange`. False if a change is faulty and left out. */
bool mcpl_document_change(mcpl_workspace *workspace, mcpl_document *document,
                          const mcps_value *params, mcpl_units units);

/* Writes the path in a URI. True if it names a file of this machine. */
bool mcpl_put_uri_path(mcpu_buf *out, mcps_str uri, bool is_windows);

#endif
