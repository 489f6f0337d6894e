/* The linter's public header. tests/bindings compares it with the command line. */
#include "support.h"

#include <mcplint.h>

#include <errno.h>

static const char config[] = "mcp_servers:\n  a:\n    command: a\n    trust: ful\n";

static mcpl_result *checked(const char *option)
{
    mcps_str content = mcps_cstr(config);
    mcpl_result *result = mcpl_check("config.yaml", &content, (const char *[]){option, NULL});

    assert_non_null(result);
    return result;
}

TEST(a_finding_has_its_parts_and_no_others)
{
    mcpl_result *result = checked("--no-env");

    assert_null(mcpl_result_failure(result, NULL));
    assert_int_equal(mcpl_result_count(result), 1);
    assert_string_equal(mcpl_result_text(result, 0, MCPL_PART_RULE), "wrong-value");
    assert_string_equal(mcpl_result_text(result, 0, MCPL_PART_SEVERITY), "error");
    assert_int_equal(mcpl_result_position(result, 0).column, 12);
    assert_null(mcpl_result_text(result, 0, MCPL_PART_TOOL));
    assert_null(mcpl_result_text(result, 0, (mcpl_part)99));
    assert_null(mcpl_result_text(result, 1, MCPL_PART_RULE));
    assert_int_equal(mcpl_result_position(result, 1).line, 0);
    mcpl_result_free(result);
}

TEST(a_bad_option_is_named_printably)
{
    mcpl_result *result = checked("--fix\033");
    int os_error = -1;

    assert_non_null(strstr(mcpl_result_failure(result, &os_error), "unknown option --fix"));
    assert_null(strchr(mcpl_result_failure(result, NULL), '\033'));
    assert_int_equal(os_error, 0);
    assert_int_equal(mcpl_result_count(result), 0);
    mcpl_result_free(result);
}

TEST(a_missing_file_gives_its_path_and_errno)
{
    mcpl_result *result = mcpl_check("absent/config.yaml", NULL, NULL);
    int os_error = 0;

    assert_string_equal(mcpl_result_failure(result, &os_error), "absent/config.yaml");
    assert_int_equal(os_error, ENOENT);
    mcpl_result_free(result);
}

RUN(CASE(a_finding_has_its_parts_and_no_others), CASE(a_bad_option_is_named_printably),
    CASE(a_missing_file_gives_its_path_and_errno))
