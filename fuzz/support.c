#include "support.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz_fail(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

void fuzz_require_round_trip(const mcps_value *value)
{
    for (int format = MCPS_FORMAT_COMPACT; format <= MCPS_FORMAT_INDENTED; format++) {
        mcps__buf text = mcps__buf_make(NULL);
        mcps_doc *again;

        REQUIRE(mcps_write_json(value, (mcps_format)format, mcps__buf_sink(&text), NULL) ==
                MCPS_OK);
        REQUIRE(mcps_read_json(&again, mcps__buf_text(&text), 0, NULL, NULL) == MCPS_OK);
        REQUIRE(mcps_equal(value, mcps_doc_root(again)));
        mcps_doc_release(again);
        mcps__buf_dispose(&text);
    }
}

void fuzz_require_explained(mcps_status status, const mcps_error *error)
{
    REQUIRE(status == MCPS_OK || (error->message[0] && error->hint[0] && error->position.line > 0));
}
