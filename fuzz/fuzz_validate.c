/* The validator. The input is an array: a schema, then instances. */
#include "support.h"

#include "validate/checks.h"

/* The first instance stands for every other document with a short URI. */
static mcps_doc *resolve(void *user, mcps_str uri)
{
    mcps_doc *doc = uri.size < 16 ? mcps__doc_derive(user) : NULL;

    if (doc)
        doc->root = mcps_at(mcps_doc_root(user), 1);
    return doc;
}

static void require_consistent(const mcps_validator *validator, const mcps_value *instance)
{
    mcps_doc *violations;
    mcps_error error;
    bool valid;
    bool valid_again;
    mcps_status status = mcps_validate(&valid, &violations, validator, instance, &error);

    if (status != MCPS_OK) {
        REQUIRE(status == MCPS_ERR_LIMIT && !valid && !violations);
        REQUIRE(strstr(error.message, "limit") && error.hint[0]);
        return;
    }
    REQUIRE(mcps_validate(&valid_again, NULL, validator, instance, NULL) == MCPS_OK);
    REQUIRE(valid == valid_again && valid == (mcps_count(mcps_doc_root(violations)) == 0));
    mcps_doc_release(violations);
}

static void check_draft(mcps_doc *doc, mcps_draft draft)
{
    const mcps_value *input = mcps_doc_root(doc);
    mcps_resolver resolver = {resolve, doc};
    mcps_validator *validator;
    mcps_error error;
    mcps_status status =
        mcps_validator_new(&validator, doc, mcps_at(input, 0), draft, &resolver, &error);

    REQUIRE(status == MCPS_OK || (!validator && error.message[0] && error.hint[0]));
    for (size_t i = 0; validator && i < mcps_count(input); i++)
        require_consistent(validator, mcps_at(input, i));
    mcps_validator_free(validator);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcps_doc *doc;

    if (mcps_read_json(&doc, fuzz_text(data, size), MCPS_READ_BORROW, NULL, NULL) != MCPS_OK) {
        REQUIRE(mcps__check_pattern(fuzz_text(data, size), NULL) != MCPS_ERR_NOMEM);
        return 0;
    }
    check_draft(doc, MCPS_DRAFT_2020_12);
    check_draft(doc, MCPS_DRAFT_2019_09);
    check_draft(doc, MCPS_DRAFT_07);
    mcps_doc_release(doc);
    return 0;
}
