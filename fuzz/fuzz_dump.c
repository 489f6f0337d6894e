/* Finding the tools in a dump, and writing it again with its schemas normalized. */
#include "support.h"

static mcps_status normalize(void *user, mcps_doc **out, size_t index, mcps_doc *tool,
                             const mcps_error *error)
{
    (void)user, (void)index;
    REQUIRE(tool || (error && error->message[0]));
    if (tool)
        REQUIRE(mcps_tool_normalize(out, tool, mcps_doc_root(tool), MCPS_STEPS_BASIC) !=
                MCPS_ERR_NOMEM);
    return MCPS_OK;
}

static void require_normalized_twin(const mcps_dump *before, const mcps_dump *after, size_t index)
{
    mcps_doc *tool;
    mcps_doc *wanted = NULL;
    mcps_doc *found;

    if (mcps_dump_tool(&tool, before, index, NULL) == MCPS_OK)
        normalize(NULL, &wanted, index, tool, NULL);
    /* A repair at the nesting limit may take a tool past it. */
    if (mcps_dump_tool(&found, after, index, NULL) != MCPS_ERR_LIMIT && wanted)
        REQUIRE(mcps_equal(mcps_doc_root(wanted), mcps_doc_root(found)));
    mcps_doc_release(found);
    mcps_doc_release(wanted);
    mcps_doc_release(tool);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char hex[MCPS_FINGERPRINT_SIZE];
    mcps_dump *dump;
    mcps_error error;

    fuzz_require_explained(
        mcps_dump_read(&dump, fuzz_text(data, size), MCPS_READ_BORROW, NULL, &error), &error);
    for (int compact = 0; dump && compact < 2; compact++) {
        mcps__buf text = mcps__buf_make(NULL);
        mcps_dump *again;

        REQUIRE(mcps_dump_rewrite(dump, compact, normalize, NULL, mcps__buf_sink(&text)) ==
                MCPS_OK);
        REQUIRE(mcps_dump_read(&again, mcps__buf_text(&text), 0, NULL, NULL) == MCPS_OK);
        REQUIRE(mcps_dump_count(again) == mcps_dump_count(dump));
        for (size_t i = 0; i < mcps_dump_count(dump); i++)
            require_normalized_twin(dump, again, i);
        REQUIRE(mcps_dump_fingerprint(hex, again) == MCPS_OK);
        mcps_dump_free(again);
        mcps__buf_dispose(&text);
    }
    mcps_dump_free(dump);
    return 0;
}
