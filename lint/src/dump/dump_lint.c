#include "dump/dump_lint.h"

#include "rules/rules.h"
#include "tool/dump.h"

#include <mcpschema/io.h>

const mcpl_rule *mcpl_dump_rule_at(size_t index)
{
    (void)index;
    return NULL;
}

void mcpl_dump_linter_free(struct mcpl_dump_linter *dumps)
{
    (void)dumps;
}

mcps_status mcpl_lint_dump(mcpl_run *run, mcps_str bytes)
{
    mcps_dump *dump;
    mcps_error error;
    mcps_status status =
        mcps_dump_read(&dump, bytes, MCPS_READ_BORROW, &run->linter->allocator, &error);

    if (status != MCPS_OK) {
        mcpl_report_read_failure(run, status, &error);
        return status;
    }
    run->doc = mcps_doc_retain(dump->source);
    for (size_t i = 0; i < mcps_dump_count(dump) && status != MCPS_ERR_NOMEM; i++) {
        mcps_doc *tool;

        status = mcps_dump_tool(&tool, dump, i, &error);
        if (!tool)
            mcpl_report_bad_tool(run, status, &error);
        mcps_doc_release(tool);
    }
    mcps_dump_free(dump);
    return status;
}
