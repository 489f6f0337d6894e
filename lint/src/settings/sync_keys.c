#include "settings/sync_keys.h"

void mcpl_check_sync(mcpl_run *run, const mcps_value *sync)
{
    size_t faults = mcpl_report_count(run->report);

    if (!sync || !mcpl_check_keys(run, sync, "a key of `sync`", "from to") ||
        faults != mcpl_report_count(run->report))
        return;
    if (!mcps_get(sync, "from") || mcpl_item_count(mcps_get(sync, "to")) == 0) {
        mcpl_setting_fault(run, sync, "`sync` needs a source and at least one target",
                           "write `sync: {from: .mcp.json, to: [.cursor/mcp.json]}`");
        return;
    }
    mcpl_check_path(run, mcps_get(sync, "from"));
    mcpl_check_each(run, mcps_get(sync, "to"), mcpl_check_path);
}
