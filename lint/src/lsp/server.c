/* JSON-RPC, the server's life cycle, and the dispatch of messages. */
#include "lsp/features.h"

#include "util/utf8.h"

#include <mcpschema.h>

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    NOT_INITIALIZED = -32002
};

static const char *const unit_names[] = {"utf-8", "utf-16", "utf-32"};

bool mcpl_lsp_start(mcpl_lsp *server, mcpu_buf *out, const mcpu_arguments *arguments,
                    mcpl_files disk, mcpl_observer observer, const mcps_allocator *allocator)
{
    *server = (mcpl_lsp){.out = out,
                         .arguments = arguments,
                         .framer = {mcpu_buf_make(allocator)},
                         .body = mcpu_buf_make(allocator),
                         .units = MCPL_UTF_16};
    mcpl_workspace_init(&server->workspace, disk, allocator);
    return mcpl_session_start(&server->session, arguments, mcpl_workspace_files(&server->workspace),
                              observer);
}

void mcpl_lsp_dispose(mcpl_lsp *server)
{
    mcpl_session_dispose(&server->session);
    mcpl_workspace_dispose(&server->workspace);
    mcpl_result_free(server->refusal);
    mcpl_framer_reset(&server->framer);
    mcpu_buf_dispose(&server->body);
}

void mcpl_lsp_send(mcpl_lsp *server)
{
    static const char opening[] = "{\"jsonrpc\":\"2.0\",";

    mcpu_putc(&server->body, '}');
    mcpl_lsp_absorb(server, server->body.status);
    if (!server->workspace.out_of_memory) {
        mcpu_putf(server->out, "Content-Length: %zu\r\n\r\n%s", strlen(opening) + server->body.size,
                  opening);
        mcpu_put(server->out, mcpu_buf_text(&server->body));
    }
    mcpu_buf_dispose(&server->body);
}

static void begin_response(mcpl_lsp *server, const mcps_value *id, const char *member)
{
    mcps_str spelling = id ? mcps_spelling(id) : mcps_cstr("null");

    mcpu_putf(&server->body, "\"id\":%.*s,\"%s\":", MCPU_SHOW(spelling), member);
}

/* No message quotes what was sent, which may hold a secret. */
static void refuse(mcpl_lsp *server, const mcps_value *id, int code, const char *message)
{
    begin_response(server, id, "error");
    mcpu_putf(&server->body, "{\"code\":%d,\"message\":\"%s\"}", code, message);
    mcpl_lsp_send(server);
}

static const mcps_value *capability(const mcps_value *params, const char *path)
{
    return mcps__get_dotted(mcps_get(params, "capabilities"), mcps_cstr(path));
}

/* The first that the editor offers and we know. */
static mcpl_units choose_units(const mcps_value *offered)
{
    for (size_t i = 0; i < mcps_count(offered); i++)
        for (size_t units = 0; units < MCPL_UNITS_COUNT; units++)
            if (mcps__string_is(mcps_at(offered, i), unit_names[units]))
                return (mcpl_units)units;
    return MCPL_UTF_16;
}

static void initialize(mcpl_lsp *server, const mcps_value *params)
{
    server->phase = MCPL_LSP_RUNNING;
    server->units = choose_units(capability(params, "general.positionEncodings"));
    server->shows_markdown = mcps__string_is(
        mcps_at(capability(params, "textDocument.hover.contentFormat"), 0), "markdown");
    server->checks_versions =
        mcps_is_true(capability(params, "workspace.workspaceEdit.documentChanges"));
    server->can_watch =
        mcps_is_true(capability(params, "workspace.didChangeWatchedFiles.dynamicRegistration"));
    mcpu_putf(&server->body,
              "{\"capabilities\":{\"positionEncoding\":\"%s\","
              "\"textDocumentSync\":{\"openClose\":true,\"change\":2,\"save\":true},"
              "\"codeActionProvider\":{\"codeActionKinds\":[\"quickfix\",\"source.fixAll\"]},"
              "\"completionProvider\":{\"triggerCharacters\":[\"\\\"\"]},\"hoverProvider\":true},"
              "\"serverInfo\":{\"name\":\"mcp-lint\",\"version\":\"%s\"}}",
              unit_names[server->units], mcps_version());
}

/* Eglot answers by listing and watching every folder of the project, which for ~/.claude.json is
 * the whole home. So this waits until there is a file to watch. The globs are wide because settings
 * may extend any file. */
static void ask_to_watch(mcpl_lsp *server)
{
    if (!server->can_watch || !server->workspace.has_read_file)
        return;
    server->can_watch = false;
    mcpu_puts(&server->body,
              "\"id\":\"watch\",\"method\":\"client/registerCapability\",\"params\":{"
              "\"registrations\":[{\"id\":\"settings\","
              "\"method\":\"workspace/didChangeWatchedFiles\",\"registerOptions\":{\"watchers\":["
              "{\"globPattern\":\"**/" MCPL_SETTINGS_NAME "\"},"
              "{\"globPattern\":\"**/.env\"},{\"globPattern\":\"**/*.{yaml,yml,json,env}\"}]}}]}");
    mcpl_lsp_send(server);
}

static const mcps_value *uri_in(const mcps_value *params)
{
    return mcps_get(mcps_get(params, "textDocument"), "uri");
}

static void answer_about_document(mcpl_lsp *server, const mcps_value *id, const mcps_value *params,
                                  void (*handle)(mcpl_request *request))
{
    mcpl_document *document = mcpl_document_named(&server->workspace, mcps_text(uri_in(params)));
    mcpl_cursor top = {document ? mcpu_buf_text(&document->text) : mcps_cstr(""), server->units};
    mcpl_request request = {server, document, params, top, top};
    const mcps_value *range = handle == mcpl_lsp_code_actions ? mcps_get(params, "range") : NULL;
    const mcps_value *position = mcps_get(params, "position");

    if (!mcps__is_string(uri_in(params)) ||
        !mcpl_cursor_to_json(&request.start, range ? mcps_get(range, "start") : position) ||
        !mcpl_cursor_to_json(&request.end, range ? mcps_get(range, "end") : position)) {
        refuse(server, id, INVALID_PARAMS, "it needs a document's uri, and a position or range");
        return;
    }
    mcpl_lsp_refresh(server, NULL);
    begin_response(server, id, "result");
    if (document)
        handle(&request);
    else
        mcpu_puts(&server->body, "null");
    mcpl_lsp_send(server);
}

static void on_request(mcpl_lsp *server, const mcps_value *id, mcps_str method,
                       const mcps_value *params)
{
    bool is_initialize = mcpu_is(method, "initialize");

    if (server->phase == MCPL_LSP_NEW && !is_initialize) {
        refuse(server, id, NOT_INITIALIZED, "initialize must come first");
    } else if (server->phase == MCPL_LSP_SHUT_DOWN) {
        refuse(server, id, INVALID_REQUEST, "only exit may follow shutdown");
    } else if (is_initialize && server->phase == MCPL_LSP_RUNNING) {
        refuse(server, id, INVALID_REQUEST, "initialize may be sent only once");
    } else if (is_initialize) {
        begin_response(server, id, "result");
        initialize(server, params);
        mcpl_lsp_send(server);
    } else if (mcpu_is(method, "shutdown")) {
        server->phase = MCPL_LSP_SHUT_DOWN;
        begin_response(server, id, "result");
        mcpu_puts(&server->body, "null");
        mcpl_lsp_send(server);
    } else if (mcpu_is(method, "textDocument/codeAction")) {
        answer_about_document(server, id, params, mcpl_lsp_code_actions);
    } else if (mcpu_is(method, "textDocument/completion")) {
        answer_about_document(server, id, params, mcpl_lsp_complete);
    } else if (mcpu_is(method, "textDocument/hover")) {
        answer_about_document(server, id, params, mcpl_lsp_hover);
    } else {
        refuse(server, id, METHOD_NOT_FOUND, "there is no such method");
    }
}

static void log_fault(mcpl_lsp *server, mcps_str method)
{
    mcpu_putf(&server->body,
              "\"method\":\"window/logMessage\",\"params\":{\"type\":1,\"message\":"
              "\"a %.*s was faulty, or its document is not open\"}",
              MCPU_SHOW(method));
    mcpl_lsp_send(server);
}

static void on_notification(mcpl_lsp *server, mcps_str method, const mcps_value *params)
{
    mcpl_workspace *workspace = &server->workspace;
    mcpl_document *document = mcpl_document_named(workspace, mcps_text(uri_in(params)));

    if (mcpu_is(method, "textDocument/didOpen")) {
        document = mcpl_document_open(workspace, mcps_get(params, "textDocument"));
        if (!document)
            log_fault(server, method);
        mcpl_lsp_refresh(server, document);
    } else if (mcpu_is(method, "textDocument/didChange")) {
        if (!document || !mcpl_document_change(workspace, document, params, server->units))
            log_fault(server, method);
        mcpl_lsp_refresh(server, document);
    } else if (mcpu_is(method, "textDocument/didClose") && document) {
        mcpl_lsp_withdraw(server, document);
        mcpl_document_close(workspace, document);
        mcpl_lsp_refresh(server, NULL);
    } else if (mcpu_is(method, "textDocument/didSave") || mcpu_starts(method, "workspace/did")) {
        mcpl_lsp_refresh(server, NULL);
    }
    ask_to_watch(server);
}

static void on_message(mcpl_lsp *server, const mcps_value *message)
{
    const mcps_value *id = mcps_get(message, "id");
    const mcps_value *method = mcps_get(message, "method");
    bool has_id = mcps__is_string(id) || mcps__is_number(id);

    /* A response can only be to ask_to_watch(), and a refusal of that changes nothing. */
    if (!method && (mcps_get(message, "result") || mcps_get(message, "error")))
        return;
    /* No request of the protocol has a null id, so that counts as none. */
    if (!mcps__is_string(method) || (!has_id && !mcps__is_nothing(id)))
        refuse(server, has_id ? id : NULL, INVALID_REQUEST,
               "a message is an object with a method, and its id is a number or a string");
    else if (has_id)
        on_request(server, id, mcps_text(method), mcps_get(message, "params"));
    else if (mcps__string_is(method, "exit"))
        server->has_exited = true;
    else if (server->phase == MCPL_LSP_RUNNING)
        on_notification(server, mcps_text(method), mcps_get(message, "params"));
}

/* Vim sends a file's stray bytes as they are. To drop that change would put the texts out of step,
 * and one letter for each keeps the columns right. */
static void replace_stray_bytes(mcpu_buf *body)
{
    for (size_t at = 0;
         (at += mcpu_valid_utf8_prefix(mcpu_from(mcpu_buf_text(body), at))) < body->size;)
        body->data[at] = '?';
}

static void on_body(mcpl_lsp *server, mcpu_buf *body)
{
    mcps_doc *doc;

    replace_stray_bytes(body);

    mcps_status status = mcps_read_json(&doc, mcpu_buf_text(body), MCPS_READ_BORROW,
                                        &server->workspace.allocator, NULL);
    mcpl_lsp_absorb(server, status);
    if (status == MCPS_OK)
        on_message(server, doc->root);
    else
        refuse(server, NULL, PARSE_ERROR, "the message is not JSON, or is nested too deeply");
    mcps_doc_release(doc);
}

mcps_status mcpl_lsp_feed(mcpl_lsp *server, mcps_str bytes)
{
    mcpl_framer *framer = &server->framer;

    while (!server->has_exited && !server->workspace.out_of_memory &&
           mcpl_framer_take(framer, &bytes)) {
        if (framer->fault)
            refuse(server, NULL, PARSE_ERROR, framer->fault);
        else
            on_body(server, &framer->held);
        mcpl_framer_reset(framer);
    }
    mcpl_lsp_absorb(server, framer->held.status);
    return server->workspace.out_of_memory ? MCPS_ERR_NOMEM : MCPS_OK;
}
