#include "convert/file.h"

#include "base/error.h"
#include "convert/convert.h"
#include "engine/file_type.h"
#include "rules/check.h"

static mcps_status find_dialect(mcpl_conversion *c, mcps_error *error)
{
    bool is_config;
    mcps_status status = mcpl_tell_config(&is_config, c->path, c->bytes, c->allocator);

    if (status == MCPS_OK && is_config)
        status = mcps__recognise(&c->from, c->path, c->bytes, c->allocator);
    if (status != MCPS_OK || c->from)
        return status;
    mcps__fail(error, MCPS_ERR_VALUE, 0, "name the client's dialect",
               "cannot tell whose config this is");
    return MCPS_ERR_VALUE;
}

static mcps_status convert_config(mcpu_buf *out, mcpl_report *losses, const mcpl_conversion *c,
                                  mcps_config *config, mcps_error *error)
{
    mcpl_linter linter;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, c->allocator);

    mcps_status status = mcpl_convert(out, losses, &linter, config, c->to);
    mcpl_linter_dispose(&linter);
    losses->file = c->path;
    losses->source = mcps_doc_retain(config->doc);
    if (status != MCPS_ERR_LIMIT)
        return status;
    return mcps__fail(error, status, 0, "convert fewer servers at a time",
                      "with aliases expanded, the servers pass the limit of 16 MiB");
}

mcps_status mcpl_convert_file(mcpu_buf *out, mcpl_report *losses, mcpl_conversion *conversion,
                              mcps_error *error)
{
    mcps_config *config = NULL;
    mcps_status status = conversion->from ? MCPS_OK : find_dialect(conversion, error);

    *losses = (mcpl_report){0};
    if (status == MCPS_OK)
        status = mcps_config_read(&config, conversion->bytes, conversion->from->name, NULL,
                                  conversion->allocator, error);
    if (status == MCPS_OK)
        status = convert_config(out, losses, conversion, config, error);
    mcps_config_free(config);
    return status;
}
