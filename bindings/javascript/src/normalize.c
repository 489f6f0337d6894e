/* One schema in, one schema out. */
#include "glue.h"

/* Takes a schema. */
MCPJS_EXPORT(run_steps, unsigned steps)
{
    mcps_doc *schema;
    mcps_doc *result = NULL;
    mcps_status status = mcpjs_read_argument(&schema, 0);

    if (status == MCPS_OK)
        status = mcps_normalize(&result, schema, mcps_doc_root(schema), steps);
    mcpjs_put_value(mcps_doc_root(result), schema);
    mcps_doc_release(result);
    mcps_doc_release(schema);
    return mcpjs_finish(status);
}

/* Takes a schema and a target. */
MCPJS_EXPORT(fit_schema, mcps_loss max_loss)
{
    mcps_doc *schema;
    mcps_doc *result = NULL;
    mcps_error error = {0};
    mcps_status status = mcpjs_read_argument(&schema, 0);

    if (status == MCPS_OK)
        status = mcps_fit_schema(&result, schema, mcps_doc_root(schema), mcpjs_argument(1).data,
                                 max_loss, &error);
    mcpjs_put_value(mcps_doc_root(result), schema);
    mcps_doc_release(result);
    mcps_doc_release(schema);
    return status == MCPS_OK ? mcpjs_finish(status)
                             : mcpjs_fail("RewriteError", status, &error, NULL);
}
