/* The `.env` reader, which refuses nothing but an encoding or a size. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcps_doc *doc;
    mcps_error error;
    mcps_status status = mcps_read_dotenv(&doc, fuzz_text(data, size), NULL, NULL, &error);

    fuzz_require_explained(status, &error);
    REQUIRE(status == MCPS_OK || status == MCPS_ERR_ENCODING || status == MCPS_ERR_LIMIT);
    if (doc)
        fuzz_require_round_trip(mcps_doc_root(doc));
    mcps_doc_release(doc);
    return 0;
}
