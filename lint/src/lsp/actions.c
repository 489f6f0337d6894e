/* Code actions: the fix of one finding, and all that `--fix` would do. */
#include "lsp/features.h"

#include "fix/fix.h"

#define FIX_ALL "source.fixAll"

/* Kinds are dotted, and to ask for one is to ask for those under it. */
static bool is_wanted(const mcpl_request *request, const char *kind)
{
    const mcps_value *only = mcps_get(mcps_get(request->params, "context"), "only");

    for (size_t i = 0; i < mcps_count(only); i++) {
        mcps_str asked = mcps_text(mcps_at(only, i));

        if (mcpu_same(mcpu_slice(mcps_cstr(kind), 0, asked.size), asked) &&
            (!asked.size || !kind[asked.size] || kind[asked.size] == '.'))
            return true;
    }
    return mcps_count(only) == 0;
}

/* With a version, the editor refuses edits for a text that has changed since. */
static void begin_edits(const mcpl_request *request)
{
    mcpu_buf *out = &request->server->body;
    const mcpl_document *document = request->document;
    bool has_version = request->server->checks_versions;

    mcpu_puts(out, has_version ? ",\"edit\":{\"documentChanges\":[{\"textDocument\":{\"uri\":"
                               : ",\"edit\":{\"changes\":{");
    mcps__put_json_string(out, mcpu_buf_text(&document->uri), false);
    if (has_version)
        mcpu_putf(out, ",\"version\":%s},\"edits\"",
                  document->version.size ? document->version.data : "null");
    mcpu_puts(out, ":[");
}

static void end_action(const mcpl_request *request)
{
    mcpu_puts(&request->server->body, request->server->checks_versions ? "]}]}}" : "]}}}");
}

static void put_edit(mcpu_buf *out, const mcpl_cursor *start, const mcpl_cursor *end, mcps_str text)
{
    mcpl_put_comma(out);
    mcpu_putc(out, '{');
    mcpl_put_range(out, start, end);
    mcpu_puts(out, ",\"newText\":");
    mcps__put_json_string(out, text, false);
    mcpu_putc(out, '}');
}

static void put_quick_fix(const mcpl_request *request, mcpl_cursor cursor,
                          const mcpl_result *findings, size_t index)
{
    mcpu_buf *out = &request->server->body;
    mcpu_buf title = mcpu_buf_make(&out->allocator);
    mcps_position from;
    mcps_position to;
    const char *text;

    mcpu_putf(&title, "Fix %s: %s", mcpl_result_text(findings, index, MCPL_PART_RULE),
              mcpl_result_text(findings, index, MCPL_PART_HINT));
    mcpl_put_comma(out);
    mcpu_puts(out, "{\"title\":");
    mcps__put_json_string(out, mcpu_buf_text(&title), false);
    mcpu_buf_fail(out, mcpu_buf_finish(&title));
    mcpu_puts(out, ",\"kind\":\"quickfix\",\"isPreferred\":true,\"diagnostics\":[");
    mcpl_put_diagnostic(out, &cursor, findings, index);
    mcpu_putc(out, ']');
    begin_edits(request);
    for (size_t i = 0; (text = mcpl_result_edit(findings, index, i, &from, &to)) != NULL; i++) {
        mcpl_cursor_to_finding(&cursor, from);

        mcpl_cursor start = cursor;
        mcpl_cursor_to_finding(&cursor, to);
        put_edit(out, &start, &cursor, mcps_cstr(text));
    }
    end_action(request);
}

/* The cursor need only be on a finding's line: few people move it onto the word first. Where it
 * is on a finding, though, only such findings count. */
static void put_quick_fixes(const mcpl_request *request, const mcpl_result *findings)
{
    bool is_found = false;
    mcps_position unused;

    for (int by_line = 0; by_line <= 1 && !is_found; by_line++) {
        mcpl_cursor start = {request->start.text, request->start.units};

        for (size_t i = 0; i < mcpl_result_count(findings); i++) {
            mcpl_cursor end = mcpl_locate_finding(&start, findings, i);
            bool touches = by_line ? start.line == request->start.line
                                   : start.offset <= request->end.offset &&
                                         end.offset >= request->start.offset;

            is_found |= touches;
            if (touches && mcpl_result_edit(findings, i, 0, &unused, &unused))
                put_quick_fix(request, start, findings, i);
        }
    }
}

/* Only what differs is sent, so that no secret is repeated and the editor's marks stay. */
static void put_differences(const mcpl_request *request, const mcpl_fixed *fixed)
{
    mcpl_cursor cursor = {request->start.text, request->start.units};
    const uint32_t *origins = MCPU_ITEMS(&fixed->origins, uint32_t);
    mcps_str text = mcpu_buf_text(&fixed->text);
    size_t mark = mcpl_mark_size(cursor.text);
    size_t old_start = mark;
    size_t new_start = 0;

    for (size_t i = 0; i <= text.size; i++) {
        if (i < text.size && origins[i] == MCPL_INSERTED)
            continue;

        size_t old_end = i < text.size ? origins[i] + mark : cursor.text.size;
        if (old_end > old_start || i > new_start) {
            mcpl_cursor_to_offset(&cursor, old_start);

            mcpl_cursor start = cursor;
            mcpl_cursor_to_offset(&cursor, old_end);
            put_edit(&request->server->body, &start, &cursor, mcpu_slice(text, new_start, i));
        }
        old_start = old_end + 1;
        new_start = i + 1;
    }
}

static void put_fix_all(const mcpl_request *request, const mcpl_checked *file)
{
    mcpu_buf *out = &request->server->body;
    mcpl_fixed fixed;
    mcps_status status = mcpl_fix(&fixed, file->subject, file->report);

    mcpl_lsp_absorb(request->server, status);
    if (status == MCPS_OK && fixed.findings.size) {
        mcpl_put_comma(out);
        mcpu_putf(out, "{\"title\":\"Fix all that mcp-lint can\",\"kind\":\"" FIX_ALL "%s\"",
                  is_wanted(request, FIX_ALL) ? "" : ".mcp-lint");
        begin_edits(request);
        put_differences(request, &fixed);
        end_action(request);
    }
    mcpl_fixed_dispose(&fixed);
}

static void on_checked(mcpl_check_job *job, const mcpl_checked *file)
{
    const mcpl_request *request = job->user;
    const mcps_doc *source = file->report->source;

    /* NULs can make a text look like UTF-16, and the fixes are then for another text. */
    if (!file->subject || !file->has_sound_settings || !source || source->encoding != MCPS__UTF8)
        return;
    if (is_wanted(request, "quickfix"))
        put_quick_fixes(request, job->findings);
    if (is_wanted(request, FIX_ALL ".mcp-lint"))
        put_fix_all(request, file);
}

void mcpl_lsp_code_actions(mcpl_request *request)
{
    mcpl_check_job job = {request->server, request->document, on_checked, request};

    mcpu_putc(&request->server->body, '[');
    mcpl_lsp_check(&job);
    mcpu_putc(&request->server->body, ']');
    mcpl_check_job_dispose(&job);
}
