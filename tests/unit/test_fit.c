/* One schema for a provider, with no way back. */
#include "support.h"

#include <mcpschema/fit.h>

static const char untyped[] = "{'properties':{'n':{'type':'integer'}},'required':['n']}";

static mcps_status fit(mcps_doc **out, const char *schema, const char *target, mcps_error *error)
{
    mcps_doc *doc = json_doc(schema);

    return mcps_fit_schema(out, doc, mcps_doc_root(doc), target, MCPS_LOSS_LOSSY, error);
}

TEST(a_schema_that_needs_no_map_is_rewritten)
{
    mcps_doc *result;

    assert_ok(fit(&result, untyped, "openai-strict", NULL));
    assert_true(mcps_equal(mcps_doc_root(held(result)),
                           json("{'properties':{'n':{'type':'integer'}},'required':['n'],"
                                "'type':'object','additionalProperties':false}")));
}

TEST(a_reverse_map_and_an_unknown_target_are_refused)
{
    mcps_doc *result;
    mcps_error error;

    assert_int_equal(
        fit(&result, "{'properties':{'n':{'type':'integer'}}}", "openai-strict", &error),
        MCPS_ERR_VALUE);
    assert_null(result);
    assert_non_null(strstr(error.message, "reverse map"));
    assert_int_equal(fit(&result, untyped, "portable", &error), MCPS_ERR_VALUE);
    assert_non_null(strstr(error.message, "target"));
}

TEST(any_allocation_may_fail)
{
    heap memory = {0};
    mcps_allocator allocator = {heap_resize, &memory};
    mcps_status status = MCPS_ERR_NOMEM;

    for (size_t turn = 1; status == MCPS_ERR_NOMEM; turn++) {
        mcps_doc *doc;
        mcps_doc *result = NULL;

        memory = (heap){.failing_call = turn, .keeps_failing = true};
        status = mcps_read_json(&doc, mcps_cstr("{\"properties\":{}}"), 0, &allocator, NULL);
        if (status == MCPS_OK)
            status = mcps_fit_schema(&result, doc, mcps_doc_root(doc), "openai-strict",
                                     MCPS_LOSS_LOSSY, NULL);
        mcps_doc_release(result);
        mcps_doc_release(doc);
        assert_int_equal(memory.live, 0);
    }
    assert_ok(status);
}

RUN(CASE(a_schema_that_needs_no_map_is_rewritten),
    CASE(a_reverse_map_and_an_unknown_target_are_refused), CASE(any_allocation_may_fail))
