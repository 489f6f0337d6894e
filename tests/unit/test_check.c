/* The linter's public header. tests/bindings compares it with the command line. */
#include "support.h"

#include "session/session.h"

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

/* Paths, each followed by its content. A directory's ends with a slash. */
static int read_memory(void *user, const char *path, const mcps_sink *sink)
{
    for (const char **file = user; *file; file += 2) {
        if (strcmp(*file, path) != 0)
            continue;
        if (sink && !sink->write(sink->user, file[1], strlen(file[1])))
            return ENOMEM;
        return mcpu_ends_nocase(mcps_cstr(file[1]), "/") ? EISDIR : 0;
    }
    return ENOENT;
}

/* The failure, or else each finding's file, severity and range. */
static const char *outcome(mcpl_session *session, const char *path)
{
    mcpl_result *result = mcpl_session_check(session, path, NULL);
    mcpu_buf text = {0};

    mcpu_put(&text, mcps_cstr(mcpl_result_failure(result, NULL)));
    for (size_t i = 0; i < mcpl_result_count(result); i++) {
        mcps_position start = mcpl_result_position(result, i), end = mcpl_result_end(result, i);

        mcpu_putf(&text, "%s %s %zu:%zu-%zu:%zu;", mcpl_result_text(result, i, MCPL_PART_FILE),
                  mcpl_result_text(result, i, MCPL_PART_SEVERITY), start.line, start.column,
                  end.line, end.column);
    }
    mcpl_result_free(result);
    return held_text(&text);
}

TEST(a_session_walks_and_finds_settings_and_variables_in_memory)
{
    const char *files[] = {".mcp-lint.yaml",
                           "severities: {wrong-value: note}",
                           ".",
                           "./../b/a/",
                           "a",
                           "config.yaml/other.txt/",
                           "b",
                           "config.yaml/",
                           "a/config.yaml",
                           config,
                           "b/config.yaml",
                           "mcp_servers: {a: {command: a, trust: '${LEVEL}'}}",
                           "a/other.txt",
                           "",
                           "b/.env",
                           "LEVEL=ful",
                           NULL};
    mcpl_session *session = mcpl_session_open(NULL, read_memory, (void *)files, NULL);

    assert_string_equal(outcome(session, "."),
                        "a/config.yaml note 4:12-4:15;b/config.yaml note 1:38-1:48;");
    files[1] = "severities: {wrong-value: off}";
    assert_string_equal(outcome(session, "b/../a/./config.yaml"),
                        "b/../a/./config.yaml note 4:12-4:15;");
    mcpl_session_forget_settings(session);
    assert_string_equal(outcome(session, "a"), "");
    assert_string_equal(outcome(session, "c/config.yaml"), "c/config.yaml");
    mcpl_session_close(session);
}

static int read_circle(void *user, const char *path, const mcps_sink *sink)
{
    (void)user;
    if (strstr(path, ".mcp-lint"))
        return ENOENT;
    if (sink)
        assert_true(sink->write(sink->user, "a/b/", strlen("a/b/")));
    return EISDIR;
}

TEST(a_walk_ends_though_links_lead_in_a_circle)
{
    mcpl_session *session = mcpl_session_open(NULL, read_circle, NULL, NULL);
    const char *paths[] = {".", ""};
    const int expected[] = {ELOOP, ENOENT};

    for (size_t i = 0; i < MCPU_COUNT(paths); i++) {
        mcpl_result *result = mcpl_session_check(session, paths[i], NULL);
        int os_error = 0;

        assert_non_null(mcpl_result_failure(result, &os_error));
        assert_int_equal(os_error, expected[i]);
        mcpl_result_free(result);
    }
    mcpl_session_close(session);
}

TEST(settings_do_not_reach_a_file_outside_their_folder)
{
    const char *files[] = {".mcp-lint.yaml", "severities: {wrong-value: off}", "../x/config.yaml",
                           config, NULL};
    mcpl_session *session = mcpl_session_open(NULL, read_memory, (void *)files, NULL);

    assert_string_equal(outcome(session, "../x/config.yaml"), "../x/config.yaml error 4:12-4:15;");
    mcpl_session_close(session);
}

TEST(faulty_settings_fail_every_check_under_them)
{
    const char *files[] = {"/p/.mcp-lint.yaml", "severity: {}", "/p/config.yaml", config, NULL};
    mcpl_session *session = mcpl_session_open(NULL, read_memory, (void *)files, NULL);

    for (int i = 0; i < 2; i++)
        assert_non_null(strstr(outcome(session, "/p/config.yaml"), "/p/.mcp-lint.yaml:1:1: "));
    mcpl_session_close(session);
}

TEST(options_are_read_as_on_the_command_line)
{
    const char *files[] = {
        "t.json", "{\"tools\": [{\"name\": \"é b\", \"inputSchema\": {\"type\": \"object\"}}]}",
        NULL};
    const char *options[] = {"--target", "openai,gemini", "--dialect=x", "--dialect=zed", NULL};
    mcpl_result *failure;
    mcpl_session *session = mcpl_session_open(options, read_memory, (void *)files, &failure);

    assert_null(failure);
    assert_non_null(
        strstr(outcome(session, "t.json"), "t.json error 1:21-1:26;t.json error 1:21-1:26;"));
    mcpl_session_close(session);
    options[1] = "openai,gemeni";
    assert_null(mcpl_session_open(options, NULL, NULL, &failure));
    assert_non_null(strstr(mcpl_result_failure(failure, NULL), "does not take 'gemeni'"));
    mcpl_result_free(failure);
}

static const char *const no_env[] = {"--no-env", NULL};
static const char *no_files[] = {NULL};
static const char fixable[] = "{\"mcpServers\": {\"a\": {\"environment\": {\"B\": \"c\"}, "
                              "\"command\": 7}}}";
static const char convertible[] = "mcp_servers:\n  a:\n    command: a\n    lazy: true\n";

/* Consumes a result, and gives its failure or its output, then each finding's rule and range. */
static const char *summary(mcpl_result *result)
{
    mcpu_buf text = {0};

    mcpu_put(&text, mcps_cstr(mcpl_result_failure(result, NULL)));
    mcpu_put(&text, mcpl_result_output(result));
    for (size_t i = 0; i < mcpl_result_count(result); i++) {
        mcps_position start = mcpl_result_position(result, i), end = mcpl_result_end(result, i);

        mcpu_putf(&text, " %s %zu:%zu-%zu", mcpl_result_text(result, i, MCPL_PART_RULE), start.line,
                  start.column, end.column);
    }
    mcpl_result_free(result);
    return held_text(&text);
}

static const char *fixed_under(const char *settings, const char *path, const char *content)
{
    const char *files[] = {".mcp-lint.yaml", settings, NULL};
    mcpl_session *session = mcpl_session_open(no_env, read_memory, (void *)files, NULL);
    const char *text = summary(mcpl_session_fix(session, path, mcps_cstr(content)));

    mcpl_session_close(session);
    return text;
}

TEST(a_fix_gives_the_new_file_and_the_findings_left_in_it)
{
    assert_string_equal(fixed_under("{}", ".mcp.json", fixable),
                        "{\"mcpServers\": {\"a\": {\"env\": {\"B\": \"c\"}, \"command\": 7}}}"
                        " wrong-type 1:53-54");
    assert_string_equal(fixed_under("{}", "config.yaml", convertible), convertible);
    assert_string_equal(fixed_under("{}", ".mcp.json", "{"), "{ syntax 1:2-2");
    assert_string_equal(fixed_under("{}", ".mcp-lint.yaml", "severity: {}"),
                        "severity: {} bad-settings 1:1-1");
}

TEST(a_fix_keeps_to_the_settings)
{
    const char *failure = fixed_under("severity: {}", ".mcp.json", fixable);

    assert_true(mcpu_starts(mcps_cstr(failure), "./.mcp-lint.yaml:1:1: "));
    assert_null(strstr(failure, "mcpServers"));
    assert_string_equal(fixed_under("exclude: [.mcp.json]", ".mcp.json", fixable), fixable);
    assert_non_null(
        strstr(fixed_under("severities: {foreign-key: off}", ".mcp.json", fixable), fixable));
}

static const char *converted(const char *option, const char *path, const char *content,
                             const char *to)
{
    mcpl_session *session =
        mcpl_session_open((const char *[]){option, NULL}, read_memory, (void *)no_files, NULL);
    const char *text = summary(mcpl_session_convert(session, path, mcps_cstr(content), to));

    mcpl_session_close(session);
    return text;
}

TEST(a_conversion_gives_the_file_and_its_losses)
{
    assert_string_equal(converted(NULL, "config.yaml", convertible, "codex"),
                        "[mcp_servers.a]\ncommand = \"a\"\n convert 4:11-15");
    assert_string_equal(converted("--dialect=vscode", "a.json",
                                  "{\"servers\": {\"a\": {\"command\": \"b\"}}}", "codex"),
                        "[mcp_servers.a]\ncommand = \"b\"\n");
}

TEST(a_conversion_fails_without_two_clients_or_a_sound_file)
{
    assert_non_null(strstr(converted(NULL, "a.json", "{}", "zed"), "a.json: cannot tell whose"));
    assert_non_null(strstr(converted(NULL, ".mcp.json", "{\n]", "zed"), ".mcp.json:2:1: "));
    assert_string_equal(converted(NULL, "config.yaml", convertible, "generic"),
                        "generic is no client that configs are written for");
    assert_non_null(strstr(converted(NULL, "config.yaml", convertible, NULL), "is no client"));
}

TEST(a_file_is_recognised_as_a_check_takes_it)
{
    static const char dump[] = "[{\"name\": \"a\", \"inputSchema\": {}}]";
    const struct {
        const char *option, *path, *content, *kind;
    } cases[] = {
        {NULL, ".vscode/mcp.json", "{", "vscode"},
        {NULL, "pasted", convertible, "hermes"},
        {NULL, "pasted", "[mcp_servers.a]\ncommand = 'a'\n", "codex"},
        {NULL, "plugin/.mcp.json", fixable, "claude-plugin"},
        {NULL, "pasted", dump, "dump"},
        {NULL, "pasted", "[{\"inputSchema\": ", "dump"},
        {NULL, "package.json", "{\"private\": true}", "nothing"},
        {NULL, "config.yaml", "port: 80\n", "nothing"},
        {NULL, ".mcp-lint.yaml", "", "nothing"},
        {"--dialect=zed", "pasted", "{}", "zed"},
        {"--dialect=zed", "pasted", dump, "dump"},
    };
    const char *files[] = {"plugin/.claude-plugin/plugin.json", "{}", NULL};

    for (size_t i = 0; i < MCPU_COUNT(cases); i++) {
        mcpl_session *session = mcpl_session_open((const char *[]){cases[i].option, NULL},
                                                  read_memory, (void *)files, NULL);
        const char *kind;

        assert_ok(
            mcpl_session_recognise(&kind, session, cases[i].path, mcps_cstr(cases[i].content)));
        assert_string_equal(kind ? kind : "nothing", cases[i].kind);
        mcpl_session_close(session);
    }
}

TEST(each_client_has_a_title_and_a_path)
{
    for (size_t i = 0; mcps_dialect_name(i); i++)
        assert_true(mcpl_dialect_title(mcps_dialect_name(i)) &&
                    mcpl_dialect_path(mcps_dialect_name(i)));
    assert_string_equal(mcpl_dialect_title("vscode"), "VS Code");
    assert_string_equal(mcpl_dialect_path("vscode"), ".vscode/mcp.json");
    assert_null(mcpl_dialect_title("other"));
    assert_null(mcpl_dialect_path(NULL));
}

/* Each gives NULL if memory ran out. */
typedef const char *(*scenario)(mcpl_session *session);

static const char *fix_once(mcpl_session *session)
{
    mcpl_result *result = mcpl_session_fix(session, ".mcp.json", mcps_cstr(fixable));

    return result ? summary(result) : NULL;
}

static const char *convert_once(mcpl_session *session)
{
    mcpl_result *result = mcpl_session_convert(session, "pasted", mcps_cstr(convertible), "zed");

    return result ? summary(result) : NULL;
}

static const char *recognise_twice(mcpl_session *session)
{
    const char *kinds[2];
    mcpu_buf text = {0};

    if (mcpl_session_recognise(&kinds[0], session, "a", mcps_cstr(convertible)) != MCPS_OK ||
        mcpl_session_recognise(&kinds[1], session, "a", mcps_cstr("{\"tools\": []}")) != MCPS_OK)
        return NULL;
    mcpu_put(&text, mcps_cstr(kinds[0]));
    mcpu_put(&text, mcps_cstr(kinds[1]));
    return held_text(&text);
}

/* Its entry is for another finding of the file, so that every value is hashed. */
static const char baseline[] =
    "{\"version\": 1, \"findings\": [{\"file\": \"own.json\", \"rule\": \"wrong-value\", "
    "\"hash\": \"00000000000000000000000000000000\"}]}";
static const char team_settings[] = "extends: [org.yaml, more.yaml]\n"
                                    "baseline: base.json\n"
                                    "dialects: {own.json: cursor}\n";
static const char *team_files[] = {
    "team/.mcp-lint.yaml",
    team_settings,
    "team/org.yaml",
    "extends: more.yaml\npolicy: {deny: {commands: [a]}}\n",
    "team/more.yaml",
    "ignore: [{rule: wrong-type, reason: old}]\n",
    "team/base.json",
    baseline,
    "team/own.json",
    "{\"mcpServers\": {\"a\": {\"command\": \"a\", \"arg\": [1], \"env\": 1}}}",
    NULL};

static const char *check_for_a_team(mcpl_session *session)
{
    mcpl_result *result = mcpl_session_check(session, "team/own.json", NULL);
    const char *text = result ? summary(result) : NULL;

    assert_true(!text || strstr(text, "policy-denied"));
    return text;
}

static const char *run_on(heap *memory, scenario run)
{
    mcpl_session *session = mcpl_session_open(no_env, read_memory, (void *)team_files, NULL);

    session->linter.allocator = (mcps_allocator){heap_resize, memory};

    const char *text = run(session);
    mcpl_session_close(session);
    assert_int_equal(memory->live, 0);
    return text;
}

TEST(a_failed_allocation_never_gives_a_partial_result)
{
    const scenario scenarios[] = {fix_once, convert_once, recognise_twice, check_for_a_team};

    for (size_t i = 0; i < MCPU_COUNT(scenarios); i++) {
        heap counted = {0};
        const char *whole = run_on(&counted, scenarios[i]);

        assert_true(whole && counted.calls > 1);
        for (size_t turn = 0; turn < 2 * counted.calls; turn++) {
            heap memory = {.failing_call = turn / 2 + 1, .keeps_failing = turn % 2};
            const char *text = run_on(&memory, scenarios[i]);

            if (text)
                assert_string_equal(text, whole);
        }
    }
}

RUN(CASE(a_finding_has_its_parts_and_no_others), CASE(a_bad_option_is_named_printably),
    CASE(a_missing_file_gives_its_path_and_errno),
    CASE(a_session_walks_and_finds_settings_and_variables_in_memory),
    CASE(a_walk_ends_though_links_lead_in_a_circle),
    CASE(settings_do_not_reach_a_file_outside_their_folder),
    CASE(faulty_settings_fail_every_check_under_them),
    CASE(options_are_read_as_on_the_command_line),
    CASE(a_fix_gives_the_new_file_and_the_findings_left_in_it), CASE(a_fix_keeps_to_the_settings),
    CASE(a_conversion_gives_the_file_and_its_losses),
    CASE(a_conversion_fails_without_two_clients_or_a_sound_file),
    CASE(a_file_is_recognised_as_a_check_takes_it), CASE(each_client_has_a_title_and_a_path),
    CASE(a_failed_allocation_never_gives_a_partial_result))
