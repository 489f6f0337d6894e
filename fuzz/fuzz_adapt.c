/* Every target, with its reverse map; and the rules for dumps. */
#include "support.h"

#include "dump/dump_lint.h"
#include "reporter.h"

static void require_settled(mcps_doc *doc, const mcps_adapted *adapted, const char *target)
{
    const mcps_value *tools = mcps_adapted_tools(adapted);
    mcps_adapted *again;

    REQUIRE(mcps_adapt(&again, doc, tools, target, MCPS_LOSS_LOSSY) == MCPS_OK);
    for (size_t i = 0; i < mcps_count(tools); i++)
        REQUIRE(mcps_adapted_error(adapted, i) || mcps_count(tools) > 1 ||
                mcps_at(mcps_adapted_tools(again), i) == mcps_at(tools, i));
    mcps_adapted_free(again);
}

static void adapt(mcps_doc *doc, const char *target)
{
    const mcps_value *tools = mcps_get(mcps_doc_root(doc), "tools");
    const mcps_value *calls = mcps_get(mcps_doc_root(doc), "calls");
    mcps_adapted *adapted;

    if (mcps_adapt(&adapted, doc, tools, target, MCPS_LOSS_LOSSY) != MCPS_OK)
        return;
    REQUIRE(mcps_count(mcps_adapted_tools(adapted)) == mcps_count(tools));
    for (size_t i = 0; i < mcps_count(tools); i++) {
        const mcps_value *tool = mcps_at(mcps_adapted_tools(adapted), i);
        mcps_doc *call;

        REQUIRE(!mcps_adapted_error(adapted, i) || tool == mcps_at(tools, i));
        REQUIRE(mcps_adapted_edit(adapted, i, 0) || mcps_equal(tool, mcps_at(tools, i)));

        mcps_status status = mcps_restore(&call, adapted, mcps_text(mcps_tool_name(tool)), doc,
                                          mcps_get(calls, target));
        REQUIRE(mcps_get(mcps_doc_root(call), status == MCPS_OK ? "arguments" : "pointer"));
        mcps_doc_release(call);
    }
    require_settled(doc, adapted, target);
    mcps_adapted_free(adapted);
}

static void lint(mcps_str text)
{
    mcps__buf out = mcps__buf_make(NULL);
    mcpl_json_list list = mcpl_json_list_open(&out, "[");
    mcpl_linter linter;
    mcpl_report report;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, NULL);
    REQUIRE(mcpl_dump_options(&linter) &&
            mcpl_add_targets(linter.dumps, mcps_cstr(mcps_target_name(text.size % 10))));
    linter.dumps->protocol = text.size % 3 ? NULL : "2026-07-28";
    REQUIRE(mcpl_lint(&report, &linter, "tools.json", text) == MCPS_OK);
    mcpl_put_report_text(&out, &report, false);
    mcpl_put_report_json(&list, &report);
    REQUIRE(out.status == MCPS_OK && !mcps__has(mcps__buf_text(&out), "\033"));
    mcps__buf_dispose(&out);
    mcpl_report_dispose(&report);
    mcpl_linter_dispose(&linter);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcps_doc *doc;

    if (mcps_read_json(&doc, fuzz_text(data, size), 0, NULL, NULL) != MCPS_OK)
        return 0;
    for (size_t i = 0; mcps_target_name(i); i++)
        adapt(doc, mcps_target_name(i));
    mcps_doc_release(doc);
    lint(fuzz_text(data, size));
    return 0;
}
