/* Fails each allocation of a sync in turn. It must say so, leak nothing, and never pass off a
 * partial file or a partial report as a whole one. */
#include "support.h"

#include "rules/check.h"
#include "sync/sync.h"

static heap memory;
static const mcps_allocator failing = {heap_resize, &memory};

static void put_report(mcpu_buf *out, const mcpl_report *report)
{
    for (size_t i = 0; i < mcpl_report_count(report); i++)
        mcpu_putf(out, "%s: %s\n", mcpl_report_at(report, i)->path,
                  mcpl_report_at(report, i)->message);
}

static mcps_status run(const mcpl_sync_request *request, mcpu_buf *out)
{
    mcpl_linter linter;
    mcpl_synced synced;
    mcps_error error;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, &failing);

    mcps_status status = mcpl_sync(&synced, &linter, request, &error);
    if (status == MCPS_OK) {
        mcpu_put(out, mcpu_buf_text(&synced.bytes));
        for (size_t i = 0; i < MCPU_LENGTH(&synced.changes, const char *); i++)
            mcpu_putf(out, "%s\n", MCPU_ITEMS(&synced.changes, const char *)[i]);
        put_report(out, &synced.in_source);
        put_report(out, &synced.in_target);
    }
    mcpl_synced_dispose(&synced);
    mcpl_linter_dispose(&linter);
    return status;
}

static void sweep_request(const mcpl_sync_request *request)
{
    mcpu_buf out = mcpu_buf_make(NULL);

    memory = (heap){0};
    assert_ok(run(request, &out));

    const char *whole = held_text(&out);
    size_t needed = memory.calls;
    assert_true(needed > 0 && whole[0]);
    for (size_t turn = 0; turn < 2 * needed; turn++) {
        memory = (heap){.failing_call = turn / 2 + 1, .keeps_failing = turn % 2};
        out = mcpu_buf_make(NULL);

        mcps_status status = run(request, &out);
        if (status != MCPS_ERR_NOMEM &&
            (status != MCPS_OK || strcmp(mcpu_buf_cstr(&out), whole) != 0))
            fail_msg("%s: allocation %zu gave \"%s\"", request->dialect->name, memory.failing_call,
                     mcps_status_text(status));
        assert_int_equal(memory.live, 0);
        mcpu_buf_dispose(&out);
    }
}

static const char source[] =
    "{\"mcpServers\": {"
    "\"a\": {\"command\": \"a\", \"args\": [\"-x\", \"--api-key\", \"fake0123456789abcdef\"]},"
    "\"b\": {\"command\": \"b\", \"args\": [\"v2\"], \"excludeTools\": [\"drop\"],"
    "  \"env\": {\"A\": \"${A}\", \"API_KEY\": \"fake0123456789abcdef\"}},"
    "\"c\": {\"httpUrl\": \"https://example.com/mcp\", \"trust\": true,"
    "  \"headers\": {\"Authorization\": \"Bearer ${TOKEN}\"}},"
    "\"off\": {\"command\": \"off\"}}, \"mcp\": {\"excluded\": [\"off\"]}}";

/* Without a text the target is missing. */
static void sweep(const char *dialect, const char *text)
{
    mcpl_sync_request request = {.dialect = mcps__dialect_named(dialect), .prunes = true};

    if (text)
        request.bytes = mcps_cstr(text);
    assert_ok(mcps_config_read(&request.source, mcps_cstr(source), "gemini", NULL, NULL, NULL));
    sweep_request(&request);
    mcps_config_free(request.source);
}

TEST(a_missing_file)
{
    sweep("cursor", NULL);
    sweep("continue", NULL);
    sweep("codex", NULL);
}

TEST(json_with_comments)
{
    sweep("qwen", "{ // mine\n  \"mcp\": {\"excluded\": [\"b\"]},\n  \"mcpServers\": {\n"
                  "    \"a\": {\"command\": \"a\", \"args\": [\"--api-key\", \"$KEY\"]},\n"
                  "    \"b\": {\"command\": \"b\", \"includeTools\": [\"get\"], \"env\": {}},\n"
                  "    \"own\": {\"command\": \"own\"}\n  }\n}\n");
}

TEST(yaml_with_anchors)
{
    sweep("hermes", "base: &base {command: old, lazy: true}\nmcp_servers:\n"
                    "  own: {command: &own own}\n"
                    "  b:\n    <<: *base\n    args:\n      - v1 # pinned\n"
                    "  c:\n    <<: *base\n    trust: untrusted\nother: *own\n");
}

TEST(toml_tables)
{
    sweep("codex", "model = 'm'\n\n[mcp_servers.b]\ncommand = 'old'\nenv.OLD = '1'\n\n"
                   "[mcp_servers.own]\ncommand = 'own'\n\n[mcp_servers.c]\ncommand = 'c'\n");
    sweep("vibe", "[[mcp_servers]]\nname = 'b'\ntransport = 'stdio'\ncommand = 'old'\n");
}

RUN(CASE(a_missing_file), CASE(json_with_comments), CASE(yaml_with_anchors), CASE(toml_tables))
