/* What the parts of the language server share. */
#ifndef MCPL_LSP_FEATURES_H
#define MCPL_LSP_FEATURES_H

#include "lsp/lsp.h"
#include "write/json_write.h"

/* A request about one document. Its handler writes the result to the server's `body`. */
typedef struct mcpl_request {
    mcpl_lsp *server;
    mcpl_document *document;
    const mcps_value *params;
    mcpl_cursor start; /* of its range, or its position */
    mcpl_cursor end;
} mcpl_request;

/* Records a lack of memory, which ends the server. */
static inline void mcpl_lsp_absorb(mcpl_lsp *server, mcps_status status)
{
    server->workspace.out_of_memory |= status == MCPS_ERR_NOMEM;
}

/* Before an item of a JSON array. */
static inline void mcpl_put_comma(mcpu_buf *out)
{
    if (mcpu_byte(mcpu_buf_text(out), out->size - 1) != '[')
        mcpu_putc(out, ',');
}

/* server.c: frames `body`, which lacks its outer braces, and empties it. */
void mcpl_lsp_send(mcpl_lsp *server);

/* checking.c */

/* A check of a document. The caller sets the members above the blank line. */
typedef struct mcpl_check_job {
    mcpl_lsp *server;
    mcpl_document *document;
    void (*on_checked)(struct mcpl_check_job *job, const mcpl_checked *file); /* may be NULL */
    void *user;

    bool is_ours;
    const struct mcps__dialect *dialect; /* NULL unless the document is a config */
    mcpl_result *findings;
    mcpl_result *problem; /* with the settings, if it has a failure */
} mcpl_check_job;

/* Calls `on_checked` only for a file of ours. The job is to be disposed of. */
void mcpl_lsp_check(mcpl_check_job *job);
void mcpl_check_job_dispose(mcpl_check_job *job);

/* If a file that the checks have read is no longer the same, starts the session again and publishes
 * every document. Otherwise it publishes `changed`, which may be NULL. */
void mcpl_lsp_refresh(mcpl_lsp *server, mcpl_document *changed);

/* diagnostics.c */

void mcpl_lsp_publish(mcpl_lsp *server, mcpl_document *document);
void mcpl_lsp_withdraw(mcpl_lsp *server, mcpl_document *document);

/* Moves `start` to a finding, and returns its end. */
mcpl_cursor mcpl_locate_finding(mcpl_cursor *start, const mcpl_result *findings, size_t index);
void mcpl_put_diagnostic(mcpu_buf *out, mcpl_cursor *cursor, const mcpl_result *findings,
                         size_t index);

/* actions.c, completion.c and hover.c */

void mcpl_lsp_code_actions(mcpl_request *request);
void mcpl_lsp_complete(mcpl_request *request);
void mcpl_lsp_hover(mcpl_request *request);

#endif
