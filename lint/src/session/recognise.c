#include "session/recognise.h"

#include "config/config.h"
#include "engine/file_type.h"
#include "engine/neighbours.h"
#include "entry/launcher.h"
#include "rules/check.h"
#include "settings/settings.h"

#include <mcpschema/dump.h>

/* All JSON that is no config is read as a dump, though most of it has no tool. */
static mcps_status recognise_dump(const char **kind, const mcpl_linter *linter, mcps_str bytes)
{
    mcps_dump *dump;
    mcps_status status = mcps_dump_read(&dump, bytes, MCPS_READ_BORROW, &linter->allocator, NULL);

    if (status == MCPS_OK || (status != MCPS_ERR_VALUE && mcpl_mentions_tool_schema(bytes)))
        *kind = "dump";
    mcps_dump_free(dump);
    return status == MCPS_ERR_NOMEM ? status : MCPS_OK;
}

/* Only the check itself finds out that a presumed config is another program's file. */
static mcps_status confirm_by_check(const char **kind, mcpl_linter *linter, const char *path,
                                    mcps_str bytes)
{
    mcpl_report report;
    mcps_status status = mcpl_lint(&report, linter, path, bytes);

    for (size_t i = 0; i < mcpl_report_count(&report); i++)
        if (strcmp(mcpl_report_at(&report, i)->rule->id, "not-checked") == 0)
            *kind = NULL;
    mcpl_report_dispose(&report);
    return status;
}

mcps_status mcpl_recognise(const char **kind, mcpl_linter *linter, const char *path, mcps_str bytes)
{
    const mcps__dialect *dialect;
    bool is_config;
    bool is_guess;

    *kind = NULL;
    if (mcpu_is(mcps__base_name(mcps_cstr(path)), MCPL_SETTINGS_NAME))
        return MCPS_OK;

    mcps_status status = mcpl_tell_config(&is_config, path, bytes, &linter->allocator);
    if (status != MCPS_OK)
        return status;
    if (linter->dialect && (is_config || !mcpl_mentions_tool_schema(bytes))) {
        *kind = mcps__form_for(linter->dialect, bytes)->name;
        return MCPS_OK;
    }
    if (!is_config)
        return recognise_dump(kind, linter, bytes);
    status = mcpl_find_owner(&dialect, &is_guess, linter, path, bytes);
    if (status != MCPS_OK || !dialect)
        return status;
    *kind = dialect->name;
    return dialect->is_presumed ? confirm_by_check(kind, linter, path, bytes) : MCPS_OK;
}
