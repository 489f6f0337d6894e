/* The texts of one call. lib/engine.js fills the room with words for their count and for where each
 * starts and ends, and then with the texts. */
#include "glue.h"

static mcpu_buf request;

MCPJS_EXPORT(reserve, size_t size)
{
    if (mcpu_buf_reserve(&request, size))
        return request.data;
    mcpu_buf_dispose(&request);
    return NULL;
}

size_t mcpjs_argument_count(void)
{
    return MCPU_ITEMS(&request, uint32_t)[0];
}

mcps_str mcpjs_argument(size_t index)
{
    const uint32_t *bounds = MCPU_ITEMS(&request, uint32_t) + 1 + 2 * index;

    return (mcps_str){request.data + bounds[0], bounds[1] - bounds[0]};
}

mcps_status mcpjs_read_argument(mcps_doc **out, size_t index)
{
    return mcps_read_json(out, mcpjs_argument(index), MCPS_READ_BORROW, NULL, NULL);
}
