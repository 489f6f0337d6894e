/* Findings, as the protocol's diagnostics. */
#include "lsp/features.h"

#include "dialects/recognise.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION };

mcpl_cursor mcpl_locate_finding(mcpl_cursor *start, const mcpl_result *findings, size_t index)
{
    mcpl_cursor_to_finding(start, mcpl_result_position(findings, index));

    mcpl_cursor end = *start;
    mcpl_cursor_to_finding(&end, mcpl_result_end(findings, index));
    return end;
}

/* All that follows the range. It disposes of `message`. */
static void end_diagnostic(mcpu_buf *out, int severity, const char *rule, mcpu_buf *message)
{
    mcpu_putf(out,
              ",\"severity\":%d,\"code\":\"%s\",\"source\":\"mcp-lint\",\"message\":", severity,
              rule);
    mcps__put_json_string(out, mcpu_buf_text(message), false);
    mcpu_putc(out, '}');
    mcpu_buf_fail(out, mcpu_buf_finish(message));
}

void mcpl_put_diagnostic(mcpu_buf *out, mcpl_cursor *cursor, const mcpl_result *findings,
                         size_t index)
{
    mcps_str severity = mcps_cstr(mcpl_result_text(findings, index, MCPL_PART_SEVERITY));
    const char *hint = mcpl_result_text(findings, index, MCPL_PART_HINT);
    mcpl_cursor end = mcpl_locate_finding(cursor, findings, index);
    mcpu_buf message = mcpu_buf_make(&out->allocator);

    mcpu_put(&message, mcps_cstr(mcpl_result_text(findings, index, MCPL_PART_MESSAGE)));
    if (hint && *hint)
        mcpu_putf(&message, "\nhint: %s", hint);
    mcpu_putc(out, '{');
    mcpl_put_range(out, cursor, &end);
    end_diagnostic(out,
                   mcpu_is(severity, "error")     ? SEVERITY_ERROR
                   : mcpu_is(severity, "warning") ? SEVERITY_WARNING
                                                  : SEVERITY_INFORMATION,
                   mcpl_result_text(findings, index, MCPL_PART_RULE), &message);
}

/* It stands at the top of each file that it affects, since the faulty one may not be open. */
static void put_problem(mcpu_buf *out, const mcpl_result *problem)
{
    mcpu_buf message = mcpu_buf_make(&out->allocator);
    int os_error;
    const char *failure = mcpl_result_failure(problem, &os_error);

    if (!failure)
        return;
    mcpu_putf(&message, "the settings cannot be applied in full: %s", failure);
    if (os_error)
        mcpu_putf(&message, " cannot be read: %s", strerror(os_error));
    mcpu_putc(out, '{');
    mcpl_put_range(out, &(mcpl_cursor){0}, &(mcpl_cursor){0});
    end_diagnostic(out, SEVERITY_ERROR, mcpl_bad_settings.id, &message);
}

static void begin_list(mcpu_buf *out, const mcpl_document *document, mcps_str version)
{
    mcpu_puts(out, "\"method\":\"textDocument/publishDiagnostics\",\"params\":{\"uri\":");
    mcps__put_json_string(out, mcpu_buf_text(&document->uri), false);
    if (version.size)
        mcpu_putf(out, ",\"version\":%.*s", MCPU_SHOW(version));
    mcpu_puts(out, ",\"diagnostics\":[");
}

static void send_list(mcpl_lsp *server)
{
    mcpu_puts(&server->body, "]}");
    mcpl_lsp_send(server);
}

void mcpl_lsp_withdraw(mcpl_lsp *server, mcpl_document *document)
{
    if (!document->is_published)
        return;
    document->is_published = false;
    begin_list(&server->body, document, mcps_cstr(""));
    send_list(server);
}

void mcpl_lsp_publish(mcpl_lsp *server, mcpl_document *document)
{
    mcpl_check_job job = {server, document};
    mcpl_cursor cursor = {mcpu_buf_text(&document->text), server->units};
    mcpu_buf *out = &server->body;

    mcpl_lsp_check(&job);

    bool is_refused = server->refusal && (document->is_published ||
                                          mcps__dialect_of_path(mcpu_buf_cstr(&document->path)));
    if (job.is_ours || is_refused || document->is_published) {
        document->is_published = job.is_ours || is_refused;
        begin_list(out, document, mcpu_buf_text(&document->version));
        if (document->is_published)
            put_problem(out, is_refused ? server->refusal : job.problem);
        for (size_t i = 0; job.is_ours && i < mcpl_result_count(job.findings); i++) {
            mcpl_put_comma(out);
            mcpl_put_diagnostic(out, &cursor, job.findings, i);
        }
        send_list(server);
    }
    mcpl_check_job_dispose(&job);
}
