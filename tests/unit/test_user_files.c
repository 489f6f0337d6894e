/* Where a user's configs are found, on each system. */
#include "support.h"

#include "session/user_files.h"

#include <errno.h>

#define ROO "/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"

/* Every system's files are there at once, so that one which is not the system's would show. */
static const char *const disk[] = {
    "/h/.codex/config.toml",
    "/h/.config/Code/User/mcp.json",
    "/h/.config/Code - Insiders/User/profiles/a/mcp.json",
    "/h/.config/goose/config.yaml",
    "/h/.config/zed/settings.json",
    "/h/.hermes/config.yaml",
    "/h/.mcp.json",
    "/h/AppData/Local/hermes/config.yaml",
    "/h/AppData/Roaming/Claude/claude_desktop_config.json",
    "/h/Library/Application Support/Claude/claude_desktop_config.json",
    ("/h/Library/Application Support/Cursor" ROO),
    "/x/Block/goose/config/config.yaml",
    "/x/Zed/settings.json",
    "/x/config.toml",
    "/x/zed/settings.json",
};

static const char *const *variables;

static const char *variable(const char *name)
{
    for (size_t i = 0; variables[i]; i += 2)
        if (strcmp(variables[i], name) == 0)
            return variables[i + 1];
    return NULL;
}

static int read_disk(void *user, const char *path, const mcps_sink *sink)
{
    size_t size = strlen(path);
    int answer = ENOENT;

    (void)user;
    for (size_t i = 0; i < MCPU_COUNT(disk); i++) {
        mcps_str rest = mcpu_from(mcps_cstr(disk[i]), size);

        if (!mcpu_starts(mcps_cstr(disk[i]), path) || (rest.size && rest.data[0] != '/'))
            continue;
        answer = rest.size ? EISDIR : 0;
        rest = rest.size ? mcpu_before(mcpu_from(rest, 1), '/') : mcps_cstr("\"servers\"");
        if (sink)
            assert_true(sink->write(sink->user, rest.data, rest.size) &&
                        sink->write(sink->user, "/", 1));
    }
    return answer;
}

static void note(void *found, const char *path, const mcps__dialect *dialect, int os_error)
{
    assert_int_equal(os_error, 0);
    mcpu_putf(found, "%s %s\n", dialect->name, path);
}

static void expect(unsigned system, const char *const *set, const char *wanted)
{
    bool out_of_memory = false;
    mcpl_machine machine = {system, variable, {read_disk, .out_of_memory = &out_of_memory}};
    mcpu_buf found = {0};

    variables = set;
    assert_int_equal(mcpl_find_user_files(&machine, NULL, note, &found), MCPS_OK);
    assert_string_equal(mcpu_buf_cstr(&found), wanted);
    mcpu_buf_dispose(&found);
}

static void on_linux(void **state)
{
    (void)state;
    expect(MCPS__LINUX, (const char *[]){"HOME", "/h/", "CODEX_HOME", " ", NULL},
           "hermes /h/.hermes/config.yaml\n"
           "vscode /h/.config/Code/User/mcp.json\n"
           "vscode /h/.config/Code - Insiders/User/profiles/a/mcp.json\n"
           "zed /h/.config/zed/settings.json\n"
           "codex /h/.codex/config.toml\n"
           "goose /h/.config/goose/config.yaml\n");
    expect(MCPS__LINUX,
           (const char *[]){"HOME", "/h", "XDG_CONFIG_HOME", "/x", "CODEX_HOME", "/x", NULL},
           "hermes /h/.hermes/config.yaml\n"
           "zed /x/zed/settings.json\n"
           "codex /x/config.toml\n");
    expect(MCPS__LINUX, (const char *[]){"USERPROFILE", "/h", NULL}, "");
}

static void on_macos(void **state)
{
    (void)state;
    expect(MCPS__MACOS, (const char *[]){"HOME", "/h", NULL},
           "hermes /h/.hermes/config.yaml\n"
           "claude-desktop /h/Library/Application Support/Claude/claude_desktop_config.json\n"
           "roo /h/Library/Application Support/Cursor" ROO "\n"
           "zed /h/.config/zed/settings.json\n"
           "codex /h/.codex/config.toml\n"
           "goose /h/.config/goose/config.yaml\n");
}

static void on_windows(void **state)
{
    (void)state;
    expect(MCPS__WINDOWS, (const char *[]){"USERPROFILE", "\\h", "HOME", "/x", NULL},
           "hermes /h/AppData/Local/hermes/config.yaml\n"
           "claude-desktop /h/AppData/Roaming/Claude/claude_desktop_config.json\n"
           "codex /h/.codex/config.toml\n"
           "visual-studio /h/.mcp.json\n");
    expect(MCPS__WINDOWS, (const char *[]){"APPDATA", "\\x", NULL},
           "zed /x/Zed/settings.json\n"
           "goose /x/Block/goose/config/config.yaml\n");
}

static void every_client_has_a_place(void **state)
{
    (void)state;
    for (size_t i = 0; mcps__dialect_at(i); i++)
        assert_non_null(mcps__dialect_at(i)->user_places);
}

RUN(CASE(on_linux), CASE(on_macos), CASE(on_windows), CASE(every_client_has_a_place))
