/* Comparing two dumps: the input's first line, and the rest. */
#include "support.h"

#include <mcpschema/diff.h>

static void compare(const mcps_dump *before, const mcps_dump *after, bool same)
{
    const mcps_change *change;
    mcps_diff *diff;

    REQUIRE(mcps_diff_new(&diff, before, after) == MCPS_OK);
    for (size_t i = 0; (change = mcps_diff_at(diff, i)) != NULL; i++) {
        mcps_str pointer = mcps_change_pointer(change);

        REQUIRE(mcps_change_message(change).size > 0);
        REQUIRE(pointer.size == 0 || pointer.data[0] == '/');
        /* Only an entry that is no tool has no name, and only that is reported against itself. */
        if (same || mcps_change_tool(change).size == 0)
            REQUIRE(mcps_change_class_of(change) == MCPS_CHANGE_UNKNOWN &&
                    mcps_change_tool(change).size == 0);
    }
    mcps_diff_free(diff);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcps_str text = fuzz_text(data, size);
    mcps_str first = mcps__slice(text, 0, mcps__find_any(text, "\n"));
    mcps_dump *before;
    mcps_dump *after;

    if (mcps_dump_read(&before, first, MCPS_READ_BORROW, NULL, NULL) == MCPS_OK)
        compare(before, before, true);
    if (mcps_dump_read(&after, mcps__from(text, first.size), 0, NULL, NULL) == MCPS_OK && before) {
        compare(before, after, false);
        compare(after, before, false);
    }
    mcps_dump_free(after);
    mcps_dump_free(before);
    return 0;
}
