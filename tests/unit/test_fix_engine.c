/* The engine is given fixes that no rule would propose, and runs out of memory at every step. */
#include "support.h"

#include "fix/fix.h"

#include <stdlib.h>

/* Two findings, neither with a fix of its own. */
#define FAULTY MCPL_STDIO "trust: aaa\n    timeout: bbb\n"

typedef struct proposal {
    const char *old;
    const char *new;
} proposal;

/* The file after the proposals; "" if it is left alone. */
static const char *fixed_by(const char *text, proposal first, proposal second)
{
    mcpu_buf out = mcpu_buf_make(NULL);
    mcpl_linter linter;
    mcpl_file_settings applied = {0};
    mcpl_subject subject = {&linter, &applied, "config.yaml"};
    mcpl_report report;
    mcpl_fixed fixed;
    mcpl_edit edits[2];

    mcpl_linter_init(&linter, MCPL_ENV_NONE, NULL);
    assert_ok(mcpl_review(&report, &subject, mcps_cstr(text), NULL));
    assert_true(mcpl_report_count(&report) >= 2);
    for (size_t i = 0; i < 2; i++) {
        mcpl_diagnostic *finding = mcpl_report_at(&report, i);
        proposal edit = i ? second : first;

        edits[i] = (mcpl_edit){mcpu_find(report.source->text, mcps_cstr(edit.old)),
                               strlen(edit.old), mcps_cstr(edit.new)};
        finding->edits = &edits[i];
        finding->edit_count = edit.new != NULL;
    }
    assert_ok(mcpl_fix(&fixed, &subject, &report));
    mcpu_put(&out, mcpu_buf_text(&fixed.bytes));
    mcpl_fixed_dispose(&fixed);
    mcpl_report_dispose(&report);
    mcpl_linter_dispose(&linter);
    return held_text(&out);
}

TEST(a_harmful_fix_is_dropped_and_its_neighbour_kept)
{
    static const proposal harmful[] = {
        {"aaa", "[a"}, {"aaa", "full\n    zzzzzz: 1"}, {"aaa", "aaa"}, {"not there", "x"}};

    for (size_t i = 0; i < MCPU_COUNT(harmful); i++)
        assert_string_equal(fixed_by(FAULTY, harmful[i], (proposal){"bbb", "5"}),
                            MCPL_STDIO "trust: aaa\n    timeout: 5\n");
}

TEST(a_fix_gets_its_turn_when_the_one_over_it_is_dropped)
{
    assert_string_equal(fixed_by(FAULTY, (proposal){": aaa", ": ["}, (proposal){"aaa", "full"}),
                        MCPL_STDIO "trust: full\n    timeout: bbb\n");
}

TEST(a_finding_that_moves_to_another_line_is_not_new)
{
    assert_string_equal(
        fixed_by(FAULTY, (proposal){"    trust: aaa\n", ""}, (proposal){"bbb", NULL}),
        MCPL_STDIO "timeout: bbb\n");
}

TEST(latin1_takes_only_what_it_can_hold)
{
    assert_string_equal(fixed_by(FAULTY "# \xE9\n", (proposal){"aaa", "full # \xE2\x82\xAC"},
                                 (proposal){"bbb", "5 # \xC3\xBC"}),
                        MCPL_STDIO "trust: aaa\n    timeout: 5 # \xFC\n# \xE9\n");
}

static void *fail_once(void *user, void *block, size_t size)
{
    size_t *calls_left = user;

    if (size > 0)
        return --*calls_left == 0 ? NULL : realloc(block, size);
    free(block);
    return NULL;
}

static mcps_status fix_under_settings(mcpu_buf *out, const mcps_allocator *allocator)
{
    mcpl_linter linter;
    mcpl_file_settings applied = {0};
    mcpl_subject subject = {&linter, &applied, "config.yaml"};
    mcpl_report faults;
    mcpl_report report = {0};
    mcpl_fixed fixed = {0};
    mcpl_settings *settings;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, allocator);

    mcps_status status = mcpl_read_settings(
        &settings, &faults, &linter, MCPL_SETTINGS_NAME,
        mcps_cstr("{rules: {limit: off}, targets: all, ignore: [{path: '*.env.A'}]}"));
    if (status == MCPS_OK)
        status = mcpl_file_settings_init(&applied, settings, mcps_cstr(subject.path), allocator);
    if (status == MCPS_OK)
        status = mcpl_review(&report, &subject,
                             mcps_cstr(MCPL_STDIO "env: {A: 1, B: 2}\n    timeuot: 5 # mcp-lint: "
                                                  "disable=limit,limt\n"),
                             NULL);
    if (status == MCPS_OK)
        status = mcpl_fix(&fixed, &subject, &report);
    if (status == MCPS_OK)
        mcpl_put_diff(out, &report, &fixed);
    mcpl_fixed_dispose(&fixed);
    mcpl_report_dispose(&report);
    mcpl_report_dispose(&faults);
    mcpl_file_settings_dispose(&applied);
    mcpl_settings_free(settings);
    mcpl_linter_dispose(&linter);
    return status;
}

TEST(a_failed_allocation_never_passes_for_a_result)
{
    mcpu_buf out = mcpu_buf_make(NULL);

    assert_ok(fix_under_settings(&out, NULL));

    const char *whole = held_text(&out);
    assert_non_null(strstr(whole, "{A: ***, B: \"***\"}"));
    for (size_t failing = 1, calls_left = 0; calls_left == 0 || calls_left > failing; failing++) {
        calls_left = failing;
        out = mcpu_buf_make(NULL);
        if (fix_under_settings(&out, &(mcps_allocator){fail_once, &calls_left}) != MCPS_ERR_NOMEM)
            assert_string_equal(mcpu_buf_cstr(&out), whole);
        mcpu_buf_dispose(&out);
    }
}

RUN(CASE(a_harmful_fix_is_dropped_and_its_neighbour_kept),
    CASE(a_fix_gets_its_turn_when_the_one_over_it_is_dropped),
    CASE(a_finding_that_moves_to_another_line_is_not_new), CASE(latin1_takes_only_what_it_can_hold),
    CASE(a_failed_allocation_never_passes_for_a_result))
