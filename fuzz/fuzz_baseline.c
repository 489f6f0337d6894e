/* The baseline's reader, and that what it has read is written and read again unchanged. */
#include "support.h"

#include "baseline/baseline.h"

static void require_found(const mcpl_baseline *baseline, const mcpl_baseline_entry *entry)
{
    mcpl_baseline_part like =
        mcpl_baseline_with_hash(mcpl_baseline_of_file(baseline, entry->file), entry->hash);

    REQUIRE(like.count > 0 && entry >= like.entries && entry < like.entries + like.count);
    REQUIRE(mcpu_same(like.entries[0].hash, entry->hash));
    REQUIRE(mcpu_same(like.entries[like.count - 1].file, entry->file));
}

static void put_again(mcpu_buf *out, const mcpl_baseline *baseline)
{
    mcpl_baseline_part all = mcpl_baseline_all(baseline);
    mcpl_baseline_draft draft = {0};

    for (size_t i = 0; i < all.count; i++) {
        require_found(baseline, &all.entries[i]);
        mcpl_draft_add_entry(&draft, &all.entries[i]);
    }
    mcpl_put_baseline(out, &draft);
    REQUIRE(out->status == MCPS_OK);
    mcpu_buf_dispose(&draft.lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcpl_baseline first;
    mcpl_baseline second = {0};
    mcpu_buf once = {0};
    mcpu_buf twice = {0};
    mcps_error error;

    if (mcpl_baseline_read(&first, fuzz_text(data, size), NULL, &error) == MCPS_OK) {
        put_again(&once, &first);
        REQUIRE(mcpl_baseline_read(&second, mcpu_buf_text(&once), NULL, &error) == MCPS_OK);
        REQUIRE(mcpl_baseline_all(&second).count == mcpl_baseline_all(&first).count);
        put_again(&twice, &second);
        REQUIRE(mcpu_same(mcpu_buf_text(&once), mcpu_buf_text(&twice)));
    } else {
        REQUIRE(error.message[0] && error.hint[0]);
    }
    mcpu_buf_dispose(&once);
    mcpu_buf_dispose(&twice);
    mcpl_baseline_dispose(&first);
    mcpl_baseline_dispose(&second);
    return 0;
}
