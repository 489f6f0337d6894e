/* A language server (LSP 3.17) that takes bytes and gives bytes. It does no I/O of its own. */
#ifndef MCPL_LSP_LSP_H
#define MCPL_LSP_LSP_H

#include "lsp/framing.h"
#include "lsp/workspace.h"
#include "session/session.h"

typedef enum mcpl_lsp_phase { MCPL_LSP_NEW, MCPL_LSP_RUNNING, MCPL_LSP_SHUT_DOWN } mcpl_lsp_phase;

/* It must not move once it has started. */
typedef struct mcpl_lsp {
    mcpl_lsp_phase phase;
    bool has_exited;
    mcpu_buf *out; /* takes whole messages */

    const mcpu_arguments *arguments;
    mcpl_framer framer;
    mcpl_workspace workspace;
    mcpl_session session;
    mcpl_result *refusal; /* why the session did not start again; otherwise NULL */
    mcpu_buf body;        /* of the message that is being written */

    /* What the editor can do. */
    mcpl_units units;
    bool shows_markdown;
    bool checks_versions;
    bool can_watch; /* and has not yet been asked to */
} mcpl_lsp;

/* Borrows `out` and a session's arguments. False after a problem, which `observer` is told of. It
 * is to be disposed of either way. */
bool mcpl_lsp_start(mcpl_lsp *server, mcpu_buf *out, const mcpu_arguments *arguments,
                    mcpl_files disk, mcpl_observer observer, const mcps_allocator *allocator);
void mcpl_lsp_dispose(mcpl_lsp *server);

/* Takes the next bytes from the editor, cut anywhere, and answers each message that they complete.
 * The only failure is MCPS_ERR_NOMEM, after which the texts may differ from the editor's and the
 * server must end. */
mcps_status mcpl_lsp_feed(mcpl_lsp *server, mcps_str bytes);

#endif
