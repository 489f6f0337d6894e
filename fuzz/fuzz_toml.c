/* The TOML reader: spans lie in the text, no key repeats, and failed allocations are survived. */
#include "read/text.h"
#include "read/toml.h"
#include "support.h"

static mcps_status read_toml(mcps_doc **doc, mcps_str bytes, const mcps_allocator *allocator,
                             mcps_error *error)
{
    const mcps_value *root = NULL;
    mcps_status status = mcps__open_text(doc, bytes, 0, MCPS_MAX_CONFIG_BYTES, allocator, error);

    if (status != MCPS_OK)
        return status;
    status = mcps__parse_toml(*doc, &root, error);
    REQUIRE((status == MCPS_OK) == (root != NULL));
    return mcps__finish_read(doc, *doc, root, status, error);
}

static void require_spans(const mcps_doc *doc, const mcps_value *value)
{
    size_t offset = mcps__offset(doc, value);

    REQUIRE(value->flags == 0 && value->span.size > 0);
    REQUIRE(offset < doc->text.size && value->span.size <= doc->text.size - offset);
    for (size_t i = 0; i < mcps_count(value); i++) {
        if (mcps__is_object(value))
            require_spans(doc, mcps_key_at(value, i));
        require_spans(doc, mcps_at(value, i));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t countdown = size % 12;
    mcps_allocator failing = fuzz_failing_allocator(&countdown);
    mcps_doc *doc;
    mcps_doc *starved;
    mcps_error error;
    mcps_status status = read_toml(&doc, fuzz_text(data, size), NULL, &error);

    fuzz_require_explained(status, &error);
    if (doc && doc->text.size) {
        REQUIRE(doc->duplicates.size == 0);
        require_spans(doc, mcps_doc_root(doc));
    }

    mcps_status again = read_toml(&starved, fuzz_text(data, size), &failing, NULL);
    REQUIRE(again == status || again == MCPS_ERR_NOMEM);
    REQUIRE(!starved || mcps_equal(mcps_doc_root(starved), mcps_doc_root(doc)));
    mcps_doc_release(starved);
    mcps_doc_release(doc);
    return 0;
}
