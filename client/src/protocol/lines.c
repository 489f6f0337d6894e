#include "protocol/lines.h"

mcpc_status mcpc__lines_feed(mcpc__lines *lines, mcps_str bytes,
                             bool (*on_line)(void *user, mcps_str line), void *user)
{
    for (bool goes_on = true; goes_on && bytes.size;) {
        mcps_str line = mcpc__before(bytes, '\n');
        bool is_whole = line.size < bytes.size;

        if (lines->partial.size + line.size > (lines->limit ? lines->limit : MCPC__MAX_MESSAGE))
            return MCPC_ERR_LIMIT;
        bytes = mcpc__from(bytes, line.size + 1);
        if (!is_whole || lines->partial.size) {
            mcpc__put(&lines->partial, line);
            line = mcpc__str(&lines->partial);
        }
        if (lines->partial.failed)
            return MCPC_ERR_NOMEM;
        if (!is_whole)
            break;

        /* Taken out first, so that the callback may dispose of the splitter. */
        mcpc__buf gathered = lines->partial;
        lines->partial = (mcpc__buf){0};
        line = mcpc__trim(line);
        goes_on = line.size == 0 || on_line(user, line);
        mcpc__buf_dispose(&gathered);
    }
    return MCPC_OK;
}

void mcpc__lines_dispose(mcpc__lines *lines)
{
    mcpc__buf_dispose(&lines->partial);
}
